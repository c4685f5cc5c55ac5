#pragma once

#include "core/session/planning/planner.h"
#include "core/session/report.h"
#include "core/session/targets.h"

namespace kiln {

/// Sends a plan's data and runs it, on a target that has built its programs. If the worker crashes, hangs or is
/// stopped, the Error names the kernel and the likely cause. `rebuild` gives a new worker the programs again.
RunResult runPlan(const PreparedRun& run, const Target& target, const Control& control,
                  const std::function<void()>& rebuild);

} // namespace kiln
