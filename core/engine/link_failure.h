#pragma once

#include "core/model/program.h"
#include "core/opencl/context.h"

namespace kiln {

/// Makes a log for a link that failed without one. Drivers that give no log for a link do give one for a plain build,
/// so this runs some plain builds.
std::string explainLinkFailure(const cl::Context& context, const BuildUnits& units);

} // namespace kiln
