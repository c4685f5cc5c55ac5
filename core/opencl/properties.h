#pragma once

#include "core/opencl/platform.h"

namespace kiln::cl {

/// Every property in the table that applies. A query that fails spoils only its own row.
std::vector<Property> deviceProperties(const Device& device);
std::vector<Property> platformProperties(cl_platform_id platform);

} // namespace kiln::cl
