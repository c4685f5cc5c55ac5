// Reads what core/instrumenter/trace.cl writes.

#include "core/tools/debugging/trace.h"

#include "core/model/error.h"

#include <cstring>

namespace kiln {
namespace {

void requireIntact(bool condition)
{
    if (!condition)
        refuse("The work-item's record is damaged. Inline assembly or a vendor's built-in may have written over it.");
}

std::uint32_t wordAt(const Bytes& bytes, std::size_t offset)
{
    std::uint32_t word = 0;
    requireIntact(offset + sizeof word <= bytes.size());
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

} // namespace

Trace::Trace(TraceLayout layout, TraceRecord record, std::uint64_t first)
    : m_layout(std::move(layout))
    , m_record(std::move(record))
    , m_first(first)
{
    // Padding and what was never set may differ between runs, so only scalars count for the fingerprint.
    std::vector<bool> isScalar(m_record.mirror.size());
    for (const TracedValue& variable : m_layout.variables)
        isScalar[variable.slot] =
            !variable.type.isAggregate() && variable.type.components.size() == 1 && variable.isHeld;
    std::vector<std::uint32_t> stack;
    std::vector<std::optional<Step>> previous;
    std::size_t hash = 0;
    const Bytes& log = m_record.log;
    for (std::uint32_t at = 0; at < log.size();) {
        const std::uint32_t key = wordAt(log, at), bytes = wordAt(log, at + 4);
        at += 8;
        if (key >> 30 != 0) {
            addStep(key, stack, previous);
            m_fingerprints.push_back(hash = hash * 31 + m_steps.back().site);
            continue;
        }
        requireIntact(bytes > 0 && bytes <= log.size() - at && std::uint64_t{key} + bytes <= m_record.mirror.size());
        m_changes.push_back({key, bytes, at});
        if (isScalar[key])
            hash = hash * 31 + std::hash<std::string_view>()({reinterpret_cast<const char*>(&log[at]), bytes});
        at += (bytes + 7) / 8 * 8;
    }
}

void Trace::addStep(std::uint32_t key, std::vector<std::uint32_t>& stack, std::vector<std::optional<Step>>& previous)
{
    Step step{Step::Kind(key >> 30), static_cast<std::uint8_t>(key >> 23 & 63), (key >> 29 & 1) != 0};
    const std::uint32_t number = key & 0x7fffff;
    const bool isStatement = step.kind == Step::Kind::Statement;
    const auto push = [&](std::uint32_t site) {
        requireIntact(site < m_layout.sites.size());
        m_frames.push_back({site, stack.empty() ? std::nullopt : std::optional(stack.back())});
        stack.push_back(m_frames.size() - 1);
    };
    const std::size_t kept = step.depth + (isStatement ? 0 : 1);
    while (stack.size() < kept) // These frames began before the log.
        push(wordAt(m_record.mirror, 4 * stack.size()));
    stack.resize(kept);
    previous.resize(step.depth + 1);
    if (isStatement)
        push(number);
    step.frame = stack.back();
    step.site = m_frames[step.frame].site;
    step.fault = step.kind == Step::Kind::Fault ? number : 0;
    step.changes = m_changes.size();
    if (std::optional<Step>& before = previous.back(); isStatement) {
        const TraceSite& site = m_layout.sites[number];
        const TraceSite* last = before ? &m_layout.sites[before->site] : nullptr;
        step.isVisit = !last || last->line != site.line || last->file != site.file || before->site >= number;
        step.followsHolding = !step.isVisit && (before->holds || before->followsHolding);
        before = step;
    }
    m_steps.push_back(step);
}

std::size_t Trace::fingerprint(std::uint64_t end) const
{
    return end > m_first ? m_fingerprints[end - m_first - 1] : 0;
}

std::vector<const TraceSite*> Trace::stackAt(std::uint64_t step) const
{
    std::vector<const TraceSite*> sites;
    for (std::optional frame = (*this)[step].frame; frame; frame = m_frames[*frame].caller)
        sites.push_back(&m_layout.sites[m_frames[*frame].site]);
    return sites;
}

std::span<const std::byte> Trace::mirrorAt(std::uint64_t step)
{
    for (const std::size_t wanted = (*this)[step].changes; m_applied != wanted;) {
        const Change& change = m_changes[m_applied < wanted ? m_applied++ : --m_applied];
        std::ranges::swap_ranges(std::span(m_record.log).subspan(change.offset, change.bytes),
                                 std::span(m_record.mirror).subspan(change.slot, change.bytes));
    }
    return m_record.mirror;
}

} // namespace kiln
