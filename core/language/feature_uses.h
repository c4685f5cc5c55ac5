#pragma once

#include "core/model/features.h"
#include "core/model/program.h"

namespace kiln {

/// Reads the branches that the driver would compile, as a device with every feature would, and lists the features that
/// they use. A line with an error of another kind is left out.
FeatureUses findFeatureUses(ProgramSource program, Dialect dialect);

} // namespace kiln
