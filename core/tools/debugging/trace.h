#pragma once

#include "core/model/debugging.h"
#include "core/model/replay.h"

namespace kiln {

/// Consecutive steps of one work-item, with its variables at each. Steps count from the work-item's start.
class Trace
{
public:
    struct Step
    {
        enum class Kind : std::uint8_t { Statement = 1, Return, Fault };

        Kind kind = Kind::Statement;
        std::uint8_t depth = 0;
        bool holds = false; ///< the site's condition
        bool isVisit = false; ///< It comes to a line, or to a loop's next turn.
        bool followsHolding = false; ///< The step before it on this visit already met the condition.
        std::uint32_t site = 0, fault = 0;
        std::uint32_t frame = 0, changes = 0; ///< a position in m_frames, and how many of m_changes come before it
    };

    /// Throws an Error if the record is damaged.
    Trace(TraceLayout layout, TraceRecord record, std::uint64_t first);

    std::uint64_t first() const { return m_first; }
    std::uint64_t end() const { return m_first + m_steps.size(); }
    bool has(std::uint64_t step) const { return step >= first() && step < end(); }
    const Step& operator[](std::uint64_t step) const { return m_steps[step - m_first]; }
    const TraceLayout& layout() const { return m_layout; }
    const TraceRecord& record() const { return m_record; }
    /// Equal for two records of the same steps and numbers, whatever was watched.
    std::size_t fingerprint(std::uint64_t end) const;

    /// The sites of the call stack, innermost first.
    std::vector<const TraceSite*> stackAt(std::uint64_t step) const;
    /// The bytes that TracedValue::slot points into. Its cost is that of the steps since the last call.
    std::span<const std::byte> mirrorAt(std::uint64_t step);

private:
    struct Frame
    {
        std::uint32_t site = 0;
        std::optional<std::uint32_t> caller;
    };
    struct Change
    {
        std::uint32_t slot = 0, bytes = 0, offset = 0; ///< the last is in the log
    };

    void addStep(std::uint32_t key, std::vector<std::uint32_t>& stack, std::vector<std::optional<Step>>& previous);

    TraceLayout m_layout;
    TraceRecord m_record; ///< A change is applied or undone by swapping its bytes between the log and the mirror.
    std::uint64_t m_first;
    std::vector<Step> m_steps;
    std::vector<Frame> m_frames;
    std::vector<Change> m_changes;
    std::vector<std::size_t> m_fingerprints; ///< up to each step
    std::size_t m_applied = 0;
};

} // namespace kiln
