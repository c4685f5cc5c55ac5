#pragma once

#include "core/engine/simulation/simulated_launch.h"
#include "core/model/debugging.h"

#include <set>

namespace kiln {

/// Drives Oclgrind's interactive debugger. That stops far more often than a user wants: at each launch, each barrier
/// and each error, in any work-item, and on a breakpoint's line number in any file. So each prompt is answered here,
/// and only a stop that the user asked for is passed on.
class Debugger
{
public:
    /// Blocks until the user has given the next command.
    using AwaitCommand = std::function<DebugCommand(DebugState)>;

    /// `launch` is updated as the run goes on, and must outlive this object.
    Debugger(const SimulatedLaunch& launch, DebugCommand first, StepInstance lastLaunch, AwaitCommand awaitCommand);

    void beginLaunch();
    void noteFault(const Finding& finding);
    /// Returns the commands to send to Oclgrind, one on each line.
    std::string answerPrompt();

private:
    using Reason = DebugState::Reason;

    bool isLaunchOf(const StepInstance& instance) const;
    bool hasItem(const Shape& item) const;
    void placeBreakpoints();
    std::optional<Reason> reasonToStop(const plugin_api::StoppedItem& now, bool hasJustSwitched);
    void stop(Reason reason, const plugin_api::StoppedItem& now);
    std::string switchTo(const Shape& item);
    std::string resume(const plugin_api::StoppedItem& now);

    const SimulatedLaunch& m_launch;
    DebugCommand m_command;
    const StepInstance m_firstLaunch, m_lastLaunch;
    const AwaitCommand m_awaitCommand;

    bool m_isArmed = false; ///< the first launch of interest has begun
    bool m_isNewLaunch = false;
    bool m_hasSwitched = false; ///< the work-item was just switched to, and has not run its current instruction
    bool m_awaitsBarrier = false;
    Shape m_followed; ///< empty while any work-item may stop
    plugin_api::StoppedItem m_from; ///< the last stop
    const void* m_undone = nullptr; ///< the last stop's instruction, if it has not run yet
    std::optional<Finding> m_fault;
    std::set<Breakpoint> m_breakpoints; ///< moved to lines with code
    std::string m_script; ///< the commands that set the breakpoints in Oclgrind
};

} // namespace kiln
