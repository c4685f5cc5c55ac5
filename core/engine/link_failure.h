#pragma once

#include "core/model/program.h"
#include "core/opencl/context.h"

namespace kiln {

/// A log for a link that failed without one. Drivers that are silent about a link do explain a plain build, so this
/// asks them for some.
std::string explainLinkFailure(const cl::Context& context, const BuildUnits& units);

} // namespace kiln
