#pragma once

#include "core/engine/simulation/simulated_launch.h"
#include "core/model/debugging.h"

namespace kiln {

/// Fills in the frames and the values that the command asks for, while the debugger is stopped in a work-item.
void inspectStop(const SimulatedLaunch& launch, const DebugCommand& command, DebugState& state);

} // namespace kiln
