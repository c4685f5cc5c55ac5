#include "core/engine/allocation.h"

#include "core/engine/guards.h"
#include "core/model/text.h"

#include <utility>

namespace kiln {
namespace {

using Spares = std::multimap<std::size_t, cl::Memory>;

bool isPlain(const BufferPlan& buffer)
{
    return !buffer.parent && !buffer.layout.image && buffer.memory == MemoryKind::Buffer;
}

/// The bytes at each end of a buffer.
std::size_t marginOf(const BufferPlan& buffer, const cl::Context& context, bool isGuarded)
{
    const auto largest = context.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    return isGuarded && !buffer.layout.image && buffer.layout.bytes() + 2 * guardBytes <= largest ? guardBytes : 0;
}

std::vector<ResidentBuffer> takeWorthKeeping(DeviceState& device, const Plan& plan)
{
    std::vector<ResidentBuffer>& from = device.isRunWhole ? device.buffers : device.previous;
    std::uint64_t total = bytesOf(plan);
    const std::uint64_t budget = device.context.device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 2;
    std::vector<ResidentBuffer> kept;
    for (const ResidentBuffer& buffer : from) {
        const auto isNamesake = [&](const BufferPlan& next) { return next.layout.name == buffer.layout.name; };
        if (buffer.isOutput && total + buffer.rootBytes <= budget && std::ranges::any_of(plan.buffers, isNamesake)) {
            total += buffer.rootBytes;
            kept.push_back(buffer);
        }
    }
    return kept;
}

/// Frees all of the device's buffers but those that the plan can use again.
Spares release(DeviceState& device, const Plan& plan, bool isGuarded)
{
    Spares all;
    for (auto* buffers : {&device.buffers, &device.previous}) {
        for (const ResidentBuffer& buffer : std::exchange(*buffers, {})) {
            const cl::Memory& whole = buffer.guarded ? *buffer.guarded : buffer.memory;
            all.emplace(whole.bytes(), whole);
        }
    }
    std::erase_if(all, [](const auto& entry) { return !entry.second.isReusable(); });
    Spares wanted;
    for (const BufferPlan& buffer : plan.buffers) {
        if (isPlain(buffer))
            wanted.insert(all.extract(buffer.layout.bytes() + 2 * marginOf(buffer, device.context, isGuarded)));
    }
    return wanted;
}

cl::Memory memoryFor(const BufferPlan& buffer, std::size_t bytes, const cl::Context& context, Spares& spares)
{
    const BufferLayout& layout = buffer.layout;
    if (layout.image)
        return cl::Memory::image(context, *layout.image, layout.shape, buffer.isOutput);
    if (buffer.memory != MemoryKind::Buffer)
        return cl::Memory::svm(context, bytes, buffer.memory == MemoryKind::FineSvm);
    auto spare = spares.extract(bytes);
    return spare ? std::move(spare.mapped()) : cl::Memory::buffer(context, bytes);
}

std::vector<ResidentBuffer> buffersFor(const cl::Context& context, const Plan& plan, Spares spares, bool isGuarded)
{
    std::vector<ResidentBuffer> buffers(plan.buffers.size());
    for (const bool subBuffers : {false, true}) {
        for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
            const BufferPlan& buffer = plan.buffers[i];
            if (buffer.parent.has_value() != subBuffers)
                continue;
            at(joinPlace("buffers", buffer.layout.name), [&] {
                const std::size_t bytes = buffer.layout.bytes();
                const std::size_t margin = buffer.parent ? 0 : marginOf(buffer, context, isGuarded);
                const cl::Memory whole = buffer.parent ? buffers[*buffer.parent].memory.part(buffer.offset, bytes)
                                                       : memoryFor(buffer, bytes + 2 * margin, context, spares);
                const cl::Memory memory = margin > 0 ? whole.inside(margin) : whole;
                buffers[i] = {buffer.layout, memory, buffer.isOutput,
                              plan.buffers[buffer.parent.value_or(i)].layout.bytes(),
                              margin > 0 ? std::optional(whole) : std::nullopt};
            });
        }
    }
    return buffers;
}

} // namespace

void allocate(DeviceState& device, const Plan& plan, bool keepsPrevious, bool isGuarded)
{
    std::vector<ResidentBuffer> previous =
        keepsPrevious ? takeWorthKeeping(device, plan) : std::vector<ResidentBuffer>();
    Spares spares = release(device, plan, isGuarded);
    device.previous = std::move(previous);
    device.isRunWhole = false;
    device.plan = plan;
    device.buffers = buffersFor(device.context, plan, std::move(spares), isGuarded);
}

std::vector<ResidentBuffer> allocateApart(const cl::Context& context, const Plan& plan)
{
    return buffersFor(context, plan, {}, false);
}

std::uint64_t bytesOf(const Plan& plan)
{
    std::uint64_t total = 0;
    for (const BufferPlan& buffer : plan.buffers)
        total += buffer.parent ? 0 : buffer.layout.bytes();
    return total;
}

} // namespace kiln
