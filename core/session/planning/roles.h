#pragma once

#include <string_view>

namespace kiln {

/// What a number's name suggests that it is for.
enum class Role { Other, Count, Width, Height, Depth, Stride, Origin, Iterations, Window, Group, Bins, Factor, Small };

Role roleOf(std::string_view parameterName);

/// Whether a pointer's name suggests that the kernel only writes or adds to it.
bool isNamedAsOutput(std::string_view parameterName);

} // namespace kiln
