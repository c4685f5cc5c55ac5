#pragma once

#include "core/model/plan_walker.h"
#include "core/planning/planner.h"

namespace kiln {

/// Marks the buffers that swaps and copies make outputs, and refuses swaps of different kinds of memory.
void bindTransfers(Plan& plan);

/// Checks a command that is no launch against the buffers that have its names then, and notes the bytes that it moves.
void checkTransfer(const Command& command, PreparedRun& run);

} // namespace kiln
