#pragma once

#include "core/pipeline/pipeline.h"
#include "core/planning/planner.h"

namespace kiln {

/// Starts Python if the job will need it, so that it loads during the build.
void prepareToCompute(const Job& job);

/// Calls the Python functions and runs the reference variants that a plan still waits for, unless their results are
/// known. `report` has the workspace that was planned, and gets the place of any error in Python.
void computeData(Pipeline& pipeline, const Job& job, const Target& target, const Control& control, Report& report,
                 PreparedRun& run);

} // namespace kiln
