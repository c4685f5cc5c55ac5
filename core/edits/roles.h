#pragma once

#include "core/model/signature.h"

#include <string_view>

namespace kiln {

/// What a number's name suggests that it is for.
enum class Role { Other, Count, Width, Height, Depth, Stride, Origin, Iterations, Window, Group, Bins, Factor, Small };

Role roleOf(std::string_view parameterName);

/// Whether the kernel only assigns to what it points to, or its name suggests that it writes or adds to it.
bool isResult(const Parameter& parameter);

} // namespace kiln
