#pragma once

#include "core/tools/debugging/replay.h"
#include "core/tools/debugging/trace.h"

namespace kiln {

/// Steps through the records of a run's work-items, and makes each record when it is needed. Calls block, and throw an
/// Error that ends it.
class DebugRun
{
public:
    /// The first arguments are as for Replay. `instrumenter` must outlive this.
    DebugRun(PreparedRun run, Report report, const Target& target, const Control& control, Instrumenter& instrumenter);

    /// The first command's `from` is a launch's label, with a turn or with its loops' counters.
    DebugState perform(const DebugCommand& command, const Control& control);
    /// Throws if the launch has no such work-item. Any thread may call this.
    void checkItem(const Shape& item, const StepInstance& instance) const;

private:
    using Reason = DebugState::Reason;

    const Replay::Copy& copyAt(std::uint64_t position);
    std::vector<std::uint8_t> breaksFor(const TraceLayout& layout);
    /// Replaces the trace with another of the current work-item.
    void record(TraceRequest request);
    void compareWith(const Trace& earlier, const Trace& later);
    void enter(std::uint64_t item);
    /// Makes sure that the trace has a step. False if the work-item has no such step.
    bool reach(std::uint64_t step);
    /// Makes sure that a new trace still has the current step.
    void returnToStep();
    std::optional<Reason> stopAt(std::uint64_t step) const;

    Reason move(bool isFirst);
    Reason step(DebugCommand::Action action);
    std::optional<Reason> continueInItem(std::uint64_t from);
    std::optional<Reason> continueInLaunch(std::uint64_t firstItem);
    Reason continueInRun(bool isFirst);
    Reason goToWriter();

    DebugState stateFor(Reason reason);
    void addMemories(DebugState& state);

    Instrumenter& m_instrumenter;
    Replay m_replay;
    DebugCommand m_command; ///< the one under way
    std::uint64_t m_position = 0, m_item = 0, m_step = 0;
    std::optional<Trace> m_trace;
    std::vector<SourceExpression> m_traced; ///< the expressions that it was recorded with
    std::vector<std::uint8_t> m_breaks; ///< for its sites
    TraceRequest::Peek m_peek;
    Bytes m_peeked; ///< empty unless it is of the current work-item
    Reason m_reason = Reason::Over;
    std::string m_note, m_badCondition;
    bool m_hasStopped = false;
};

/// Reads "5", "5, 2" or "(5, 2)"; nothing for an empty text or "any".
Shape parseItem(std::string_view text);

/// Where a line of the text `from` is in the text `to`; 0 if it was edited.
int lineAfterEdit(std::string_view from, std::string_view to, int line);

} // namespace kiln
