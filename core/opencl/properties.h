#pragma once

#include "core/opencl/context.h"

namespace kiln::cl {

/// Every property in the table that applies.
std::vector<Property> deviceProperties(const Device& device);
/// Includes the versions of the ICD loader and of the OpenCL headers.
std::vector<Property> platformProperties(cl_platform_id platform);
/// The properties that need a context or a build, and so take up to a second.
std::vector<Property> costlyProperties(const Context& context);

} // namespace kiln::cl
