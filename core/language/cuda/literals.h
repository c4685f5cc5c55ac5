#pragma once

#include "core/language/cuda/code.h"

namespace kiln::cuda {

/// The value of a constant expression, as a literal of the expression's own type. Absent for any other.
std::optional<Code> literalFor(CXCursor expression);

/// A string literal, with printf's conversions as OpenCL has them.
std::string formatStringOf(CXCursor literal);

} // namespace kiln::cuda
