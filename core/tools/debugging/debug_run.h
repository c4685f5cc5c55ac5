#pragma once

#include "core/pipeline/stepped_run.h"
#include "core/tools/debugging/simulation.h"

namespace kiln {

/// A run on the simulator that stops in work-items. Calls block, and throw an Error that ends it.
class DebugRun
{
public:
    /// `isPartial` should match the check that a finding came from.
    DebugRun(Simulation simulation, std::shared_ptr<const Workspace> workspace, bool isPartial);

    /// The first command's `from` is a launch's label, with a turn or with its loops' counters. A work-item that has
    /// ended already is reached by running again.
    DebugState perform(const DebugCommand& given, const Control& control);
    /// Throws if the launch has no such work-item. Any thread may call this.
    void checkItem(const Shape& item, const StepInstance& instance) const;

private:
    DebugState start(DebugCommand command);

    Simulation m_simulation;
    std::shared_ptr<const Workspace> m_workspace;
    bool m_isPartial;
    std::stop_source m_stop;
    Control m_control; ///< forwards to the Control of the current call
    const Control* m_caller = nullptr;
    std::optional<SteppedRun> m_steps;
    StepInstance m_instance; ///< of the last stop
};

/// Describes a stop with DebugState::Reason::Over.
std::string describeEnd(const DebugCommand& last, bool hasNeverStopped);

/// "5", "5, 2" or "(5, 2)"; nothing for an empty text or "any".
Shape parseItem(std::string_view text);

/// Where a line of the text `from` is in the text `to`; 0 if it was edited.
int lineAfterEdit(std::string_view from, std::string_view to, int line);

} // namespace kiln
