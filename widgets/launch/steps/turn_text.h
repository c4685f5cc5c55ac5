#pragma once

#include "core/edits/turns.h"

#include <QString>

namespace kiln {

/// "= 1024", or "= 1024 … 1" from the first turn to the last.
QString resultOf(const std::vector<Formula>& formulas, const Turns& turns);

/// "1,024 work-items in 16 groups of 64"; if that changes, a line each for the first turn and the last.
QString groupsOf(const LaunchSpec& launch, const KernelInfo& kernel, const Turns& turns);

/// What "…" in the values stands for; empty outside loops.
QString legendOf(const Turns& turns);

} // namespace kiln
