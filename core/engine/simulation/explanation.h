#pragma once

#include "core/engine/simulation/oclgrind_log.h"
#include "core/engine/simulation/simulated_launch.h"

namespace kiln {

/// A report in the user's terms: buffers for addresses, and their own files. Nothing for one that is known to be false.
/// Call it on the thread that the report came on.
std::optional<Finding> explainReport(SimulatorReport report, const SimulatedLaunch& launch);

} // namespace kiln
