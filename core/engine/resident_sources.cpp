#include "core/engine/resident_sources.h"

#include "core/model/text.h"
#include "core/opencl/mapping.h"

namespace kiln {
namespace {

/// Less than this is copied to ordinary memory: mapping and pinning would cost more than they save.
constexpr std::uint64_t smallRead = std::uint64_t{256} << 10;

bool isAlike(const BufferLayout& a, const BufferLayout& b)
{
    return a.count() == b.count() && sameLayout(a.type, b.type);
}

} // namespace

ResidentSources::ResidentSources(const DeviceState& device, ContentStore& store, Arena& pinned)
    : m_device(device)
    , m_store(store)
    , m_pinned(pinned)
    , m_type(device.context.device().info<cl_device_type>(CL_DEVICE_TYPE) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT})
{
}

std::uint32_t ResidentSources::indexOf(const std::string& buffer) const
{
    const auto found = std::ranges::find_if(
        m_device.buffers, [&](const ResidentBuffer& resident) { return resident.layout.name == buffer; });
    if (found == m_device.buffers.end())
        refuse("The last run had no buffer {}. Run again to see it.", inQuotes(buffer));
    return static_cast<std::uint32_t>(found - m_device.buffers.begin());
}

Reader ResidentSources::readerOf(const ResidentBuffer& buffer) const
{
    const bool maps = m_type == CL_DEVICE_TYPE_CPU && !buffer.memory.isImage();
    Arena* pinned = m_type == CL_DEVICE_TYPE_GPU ? &m_pinned : nullptr;
    const std::size_t unit = std::max<std::size_t>(buffer.memory.pixelBytes(), 1);
    const auto read = [&queue = m_device.queue, memory = buffer.memory, maps, pinned,
                       unit](std::uint64_t first, std::uint64_t count, Arena& arena) -> std::span<const std::byte> {
        const std::uint64_t bytes = count * unit;
        if (maps && bytes > smallRead) {
            const std::shared_ptr<std::byte> mapped = cl::mapForReading(queue, memory, first * unit, bytes);
            arena.hold(mapped);
            return {mapped.get(), bytes};
        }
        const std::span<std::byte> out = (pinned && bytes > smallRead ? *pinned : arena).take(bytes);
        queue.read(memory, first * unit, out);
        return out;
    };
    return {buffer.layout, inElementsOf(unit, read), maps};
}

Reader ResidentSources::contents(const std::string& buffer) const
{
    return readerOf(m_device.buffers[indexOf(buffer)]);
}

Expected ResidentSources::checked(std::uint32_t buffer, std::uint32_t check) const
{
    const BufferLayout& layout = m_device.buffers[buffer].layout;
    if (check >= m_device.plan.checks.size() || m_device.plan.checks[check].buffer != buffer)
        refuse("The last run had no such check of {}. Choose something else to compare with.", inQuotes(layout.name));
    const CheckPlan& plan = m_device.plan.checks[check];
    const auto* generator = std::get_if<Generator>(&plan.expected);
    return {generator ? generatedReader(*generator, layout, m_store)
                      : readerOf(m_device.buffers[std::get<std::uint32_t>(plan.expected)]),
            plan.tolerance, plan.type};
}

Expected ResidentSources::expected(const std::string& buffer, const Reference& reference) const
{
    const std::uint32_t index = indexOf(buffer);
    const BufferLayout& layout = m_device.buffers[index].layout;
    switch (reference.kind) {
    case Reference::Kind::Buffer: return {contents(reference.buffer)};
    case Reference::Kind::Check: return checked(index, reference.check);
    case Reference::Kind::OtherDevice:
        if (const auto array = m_store.arrays().find(otherDeviceKey(buffer));
            array == m_store.arrays().end() || array->second.bytes.size() != layout.bytes())
            refuse("The other device's {} is not kept. Compare the devices again.", inQuotes(buffer));
        return {generatedReader({Generator::Array{otherDeviceKey(buffer)}}, layout, m_store), reference.tolerance};
    case Reference::Kind::Initial:
        if (index >= m_device.plan.buffers.size())
            refuse("A probe has no initial contents.");
        if (!isAlike(layout, m_device.plan.buffers[index].layout))
            refuse("A swap gave {} another type or size than it began with, so it cannot be compared with its initial "
                   "contents.",
                   inQuotes(buffer));
        return {initialReader(m_device.plan, index, m_store)};
    default: break;
    }
    for (const ResidentBuffer& previous : m_device.previous) {
        if (previous.layout.name == buffer && isAlike(previous.layout, layout))
            return {readerOf(previous)};
    }
    refuse("There is no previous run of {} with this type and size. Run again to compare two runs. Only outputs are "
           "kept, and only while they fit into half of the device's memory.",
           inQuotes(buffer));
}

} // namespace kiln
