#pragma once

#include "core/engine/simulation/oclgrind_log.h"
#include "core/engine/simulation/simulated_launch.h"

namespace kiln {

/// Turns a report into a finding with the user's buffer names and file paths. Returns nothing for a known false report.
/// Call it on the thread that the report arrived on.
std::optional<Finding> explainReport(SimulatorReport report, const SimulatedLaunch& launch);

} // namespace kiln
