#pragma once

#include "core/building/report.h"
#include "core/planning/planner.h"

namespace kiln {

/// For a run whose guards were hit: finds the launches that did it, makes the report's findings, marks the worker for
/// replacement, and throws the Error that the run ends with.
[[noreturn]] void reportOverruns(const PreparedRun& run, const Target& target, const Control& control, Report& report);

} // namespace kiln
