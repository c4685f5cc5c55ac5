#include "core/engine/stepping/checkpoints.h"

#include "core/model/limits.h"

namespace kiln {

Checkpoints::Checkpoints(const DeviceState& device, const Plan& plan, std::span<const ResidentBuffer> buffers,
                         bool isUsable)
    : m_device(device)
{
    std::set<std::uint32_t> roots;
    for (std::uint32_t i = 0; i < buffers.size(); ++i) {
        if (buffers[i].isOutput || buffers[i].memory.pointer()) // Any pointer may lead into shared virtual memory.
            roots.insert(plan.buffers[i].parent.value_or(i));
    }
    std::uint64_t bytes = 0;
    for (const std::uint32_t root : roots) {
        if (buffers[root].memory.bytes() > 0)
            bytes += m_changing.emplace_back(buffers[root].memory).bytes();
    }
    const std::uint64_t total = device.context.device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
    const std::uint64_t budget = std::min((total - std::min(bytesOf(plan), total)) / 4, 2048 * limits::MiB);
    m_most = isUsable ? std::min<std::uint64_t>(budget / std::max<std::uint64_t>(bytes, 1), 1024) : 0;
}

Checkpoints::Checkpoint Checkpoints::take(const RunCursor& cursor, std::vector<cl::Memory> spare)
{
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < m_changing.size(); ++i) {
        if (i == spare.size())
            spare.push_back(cl::Memory::buffer(m_device.context, m_changing[i].bytes()));
        m_device.queue.copy(m_changing[i], spare[i]);
    }
    m_device.queue.finish();
    m_copyTime = std::chrono::steady_clock::now() - start;
    return {cursor, std::move(spare)};
}

void Checkpoints::offer(const RunCursor& cursor, Duration elapsed)
{
    m_elapsed += elapsed;
    // Copying then takes at most a fifth of the time. Only new ground gets checkpoints.
    if (m_most < 3 || m_elapsed < std::max(m_interval, 4 * m_copyTime)
        || m_kept.lower_bound(cursor.done) != m_kept.end())
        return;
    if (m_kept.size() + 1 >= m_most) {
        std::erase_if(m_kept, [drops = false](const auto&) mutable { return drops = !drops; });
        m_interval *= 2;
    }
    m_kept.emplace(cursor.done, take(cursor, {}));
    m_elapsed = {};
}

void Checkpoints::pin(const RunCursor& cursor)
{
    if (m_most > 0 && latestUpTo(cursor.done) != cursor.done)
        m_pinned = take(cursor, m_pinned ? std::move(m_pinned->copies) : std::vector<cl::Memory>());
}

std::optional<std::uint64_t> Checkpoints::latestUpTo(std::uint64_t position) const
{
    const auto after = m_kept.upper_bound(position);
    const auto kept = after == m_kept.begin() ? std::nullopt : std::optional(std::prev(after)->first);
    return m_pinned && m_pinned->cursor.done <= position ? std::max(kept, std::optional(m_pinned->cursor.done)) : kept;
}

RunCursor Checkpoints::restore(std::uint64_t position)
{
    const Checkpoint& checkpoint = m_kept.contains(position) ? m_kept.at(position) : m_pinned.value();
    for (std::size_t i = 0; i < m_changing.size(); ++i)
        m_device.queue.copy(checkpoint.copies[i], m_changing[i]);
    m_device.queue.finish();
    m_elapsed = {};
    return checkpoint.cursor;
}

} // namespace kiln
