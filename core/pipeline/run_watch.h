#pragma once

#include "core/building/report.h"
#include "core/planning/planner.h"

namespace kiln {

/// Follows a worker's notices during a run, so that it can tell how far the run got if it ends early.
class RunWatch
{
public:
    /// The run and the control must outlive this object.
    RunWatch(const PreparedRun& run, const Control& control, bool isBenchmark = false)
        : m_run(run)
        , m_control(control)
        , m_isBenchmark(isBenchmark)
    {
    }

    /// Handles the Output and RunProgress messages.
    void notice(ipc::Message& message);
    /// The launch that was under way.
    const LaunchPlan* launch() const;
    /// Adds the kernel and the likely cause to a crash, a timeout or a stop. `launch` may be null.
    Outcome explain(const Outcome& outcome, const LaunchPlan* launch) const;
    /// Throws the FailedAssertion that ended the run, if one did. Only a stepwise run can tell one launch from the
    /// next.
    void throwAssertion(bool isStepwise) const;

    RunProgress progress;
    ipc::Output printed;
    std::optional<Finding> assertion;

private:
    const PreparedRun& m_run;
    const Control& m_control;
    bool m_isBenchmark;
};

} // namespace kiln
