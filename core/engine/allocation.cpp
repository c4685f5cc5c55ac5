#include "core/engine/allocation.h"

#include "core/model/text.h"

#include <utility>

namespace kiln {
namespace {

using Spares = std::multimap<std::size_t, cl::Memory>;

bool isPlain(const BufferPlan& buffer)
{
    return !buffer.parent && !buffer.layout.image && buffer.memory == MemoryKind::Buffer;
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
Spares release(DeviceState& device, const Plan& plan)
{
    Spares all;
    for (auto* buffers : {&device.buffers, &device.previous}) {
        for (ResidentBuffer& buffer : std::exchange(*buffers, {}))
            all.emplace(buffer.memory.bytes(), std::move(buffer.memory));
    }
    std::erase_if(all, [](const auto& entry) { return !entry.second.isReusable(); });
    Spares wanted;
    for (const BufferPlan& buffer : plan.buffers) {
        if (isPlain(buffer))
            wanted.insert(all.extract(buffer.layout.bytes()));
    }
    return wanted;
}

cl::Memory memoryFor(const BufferPlan& buffer, const cl::Context& context, Spares& spares)
{
    const BufferLayout& layout = buffer.layout;
    if (layout.image)
        return cl::Memory::image(context, *layout.image, layout.shape, buffer.isOutput);
    if (buffer.memory != MemoryKind::Buffer)
        return cl::Memory::svm(context, layout.bytes(), buffer.memory == MemoryKind::FineSvm);
    auto spare = spares.extract(layout.bytes());
    return spare ? std::move(spare.mapped()) : cl::Memory::buffer(context, layout.bytes());
}

std::vector<ResidentBuffer> buffersFor(const cl::Context& context, const Plan& plan, Spares spares)
{
    std::vector<ResidentBuffer> buffers(plan.buffers.size());
    for (const bool subBuffers : {false, true}) {
        for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
            const BufferPlan& buffer = plan.buffers[i];
            if (buffer.parent.has_value() != subBuffers)
                continue;
            at(joinPlace("buffers", buffer.layout.name), [&] {
                buffers[i] = {buffer.layout,
                              buffer.parent ? buffers[*buffer.parent].memory.part(buffer.offset, buffer.layout.bytes())
                                            : memoryFor(buffer, context, spares),
                              buffer.isOutput, plan.buffers[buffer.parent.value_or(i)].layout.bytes()};
            });
        }
    }
    return buffers;
}

} // namespace

void allocate(DeviceState& device, const Plan& plan, bool keepsPrevious)
{
    std::vector<ResidentBuffer> previous =
        keepsPrevious ? takeWorthKeeping(device, plan) : std::vector<ResidentBuffer>();
    Spares spares = release(device, plan);
    device.previous = std::move(previous);
    device.isRunWhole = false;
    device.plan = plan;
    device.buffers = buffersFor(device.context, plan, std::move(spares));
}

std::vector<ResidentBuffer> allocateApart(const cl::Context& context, const Plan& plan)
{
    return buffersFor(context, plan, {});
}

std::uint64_t bytesOf(const Plan& plan)
{
    std::uint64_t total = 0;
    for (const BufferPlan& buffer : plan.buffers)
        total += buffer.parent ? 0 : buffer.layout.bytes();
    return total;
}

} // namespace kiln
