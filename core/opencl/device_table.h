#pragma once

#include "core/opencl/table.h"

namespace kiln::cl {

std::span<const PropertyGroup> deviceTable();
PropertyGroup platformTable();
PropertyGroup loaderTable();

} // namespace kiln::cl
