#pragma once

#include "core/engine/simulation/simulated_launch.h"
#include "core/model/debugging.h"

namespace kiln {

/// Fills in the frames, and what the command asks to see, while the debugger stands in a work-item.
void inspectStop(const SimulatedLaunch& launch, const DebugCommand& command, DebugState& state);

} // namespace kiln
