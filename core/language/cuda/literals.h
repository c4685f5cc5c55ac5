#pragma once

#include "core/language/cuda/code.h"

namespace kiln::cuda {

/// The value of a constant expression, as a literal of the expression's own type. Absent for any other.
std::optional<Code> literalFor(CXCursor expression);

/// With no trigraph, which C has and C++17 has not.
std::string stringOf(CXCursor literal);
/// A string literal, with printf's conversions as OpenCL has them.
std::string formatStringOf(CXCursor literal);

} // namespace kiln::cuda
