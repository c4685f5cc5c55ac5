#include "core/engine/allocation.h"

#include "core/engine/guards.h"
#include "core/model/text.h"

#include <utility>

namespace kiln {
namespace {

/// The key is a buffer's size and the size of its guards.
using SpareBuffers = std::multimap<std::pair<std::size_t, std::size_t>, ResidentBuffer>;

bool isPlain(const BufferPlan& buffer)
{
    return !buffer.parent && !buffer.layout.image && buffer.memory == MemoryKind::Buffer;
}

bool canServeAgain(const ResidentBuffer& buffer)
{
    if (buffer.hasParts)
        return false;
    if (!buffer.guarded)
        return buffer.memory.isReusable();
    return buffer.guarded.use_count() == 1 && !buffer.memory.pointer();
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
SpareBuffers release(DeviceState& device, const Plan& plan, std::span<const std::size_t> guards)
{
    SpareBuffers all;
    for (auto* buffers : {&device.buffers, &device.previous}) {
        for (ResidentBuffer& buffer : std::exchange(*buffers, {})) {
            const std::pair key(buffer.memory.bytes(), buffer.guarded ? buffer.guarded->guardBytes() : 0);
            all.emplace(key, std::move(buffer));
        }
    }
    std::erase_if(all, [](const auto& entry) { return !canServeAgain(entry.second); });
    SpareBuffers wanted;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        if (isPlain(plan.buffers[i]))
            wanted.insert(all.extract({plan.buffers[i].layout.bytes(), guards[i]}));
    }
    return wanted;
}

/// Only the result's memory is filled in.
ResidentBuffer rootFor(const BufferPlan& buffer, std::size_t guardBytes, const cl::Context& context,
                       SpareBuffers& spares)
{
    const BufferLayout& layout = buffer.layout;
    if (layout.image)
        return {.memory = cl::Memory::image(context, *layout.image, layout.shape, buffer.isOutput)};
    if (auto spare = isPlain(buffer) ? spares.extract({layout.bytes(), guardBytes}) : SpareBuffers::node_type())
        return std::move(spare.mapped());
    const std::size_t bytes = layout.bytes() + 2 * guardBytes;
    const cl::Memory whole = isPlain(buffer) ? cl::Memory::buffer(context, bytes)
                                             : cl::Memory::svm(context, bytes, buffer.memory == MemoryKind::FineSvm);
    if (guardBytes == 0)
        return {.memory = whole};
    const auto guarded = std::make_shared<GuardedMemory>(whole, whole.inside(guardBytes));
    return {.memory = guarded->inner, .guarded = guarded};
}

ResidentBuffer partFor(const BufferPlan& buffer, ResidentBuffer& parent)
{
    parent.hasParts = true;
    return {.memory = parent.memory.part(buffer.offset, buffer.layout.bytes())};
}

std::vector<ResidentBuffer> buffersFor(const cl::Context& context, const Plan& plan, SpareBuffers spares,
                                       std::span<const std::size_t> guards)
{
    std::vector<ResidentBuffer> buffers(plan.buffers.size());
    for (const bool subBuffers : {false, true}) {
        for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
            const BufferPlan& buffer = plan.buffers[i];
            if (buffer.parent.has_value() != subBuffers)
                continue;
            buffers[i] = at(joinPlace("buffers", buffer.layout.name), [&] {
                return buffer.parent ? partFor(buffer, buffers[*buffer.parent])
                                     : rootFor(buffer, guards[i], context, spares);
            });
            buffers[i].layout = buffer.layout;
            buffers[i].isOutput = buffer.isOutput;
            buffers[i].rootBytes = plan.buffers[buffer.parent.value_or(i)].layout.bytes();
        }
    }
    return buffers;
}

} // namespace

void allocate(DeviceState& device, const Plan& plan, bool keepsPrevious, bool isGuarded)
{
    std::vector<ResidentBuffer> previous =
        keepsPrevious ? takeWorthKeeping(device, plan) : std::vector<ResidentBuffer>();
    const std::vector<std::size_t> guards =
        isGuarded ? guardSizes(plan, device.context.device()) : std::vector<std::size_t>(plan.buffers.size());
    SpareBuffers spares = release(device, plan, guards);
    device.previous = std::move(previous);
    device.isRunWhole = false;
    device.plan = plan;
    device.buffers = buffersFor(device.context, plan, std::move(spares), guards);
}

bool haveSameBuffers(const Plan& a, const Plan& b)
{
    return std::ranges::equal(a.buffers, b.buffers, [](const BufferPlan& x, const BufferPlan& y) {
        return x.layout == y.layout && x.isOutput == y.isOutput && x.isRead == y.isRead && x.memory == y.memory
            && x.parent == y.parent && x.offset == y.offset && x.init.has_value() == y.init.has_value()
            && (!x.init || x.init->form == y.init->form);
    });
}

std::vector<ResidentBuffer> allocateApart(const cl::Context& context, const Plan& plan)
{
    return buffersFor(context, plan, {}, std::vector<std::size_t>(plan.buffers.size()));
}

} // namespace kiln
