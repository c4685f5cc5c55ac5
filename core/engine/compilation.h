#pragma once

#include "core/model/program.h"
#include "core/opencl/program.h"

namespace kiln {

struct Compilation
{
    std::optional<cl::Program> program; ///< absent if the build failed
    std::vector<std::string> logs; ///< as DriverBuild has them
};

/// Builds one unit, or compiles several apart and links them.
Compilation compile(const cl::Context& context, const BuildUnits& units);

} // namespace kiln
