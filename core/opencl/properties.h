#pragma once

#include "core/opencl/context.h"

namespace kiln::cl {

/// Every property in the table that applies.
std::vector<Property> deviceProperties(const Device& device);
/// With the loader's and the headers' versions.
std::vector<Property> platformProperties(cl_platform_id platform);
/// Those that take a context or a build, and so up to a second.
std::vector<Property> costlyProperties(const Context& context);

} // namespace kiln::cl
