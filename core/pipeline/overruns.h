#pragma once

#include "core/building/report.h"
#include "core/planning/planner.h"

namespace kiln {

/// Handles a run whose guards were hit. It finds the launches that did it, adds the findings to the report, marks the
/// worker for replacement, and throws the Error that ends the run.
[[noreturn]] void reportOverruns(const PreparedRun& run, const Target& target, const Control& control, Report& report);

} // namespace kiln
