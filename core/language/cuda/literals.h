#pragma once

#include "core/language/cuda/code.h"

namespace kiln::cuda {

/// Returns a constant expression's value as a literal of its own type, or nothing if the expression is not constant.
std::optional<Code> literalFor(CXCursor expression);

/// Returns a string literal without trigraphs, which C has and C++17 does not.
std::string stringOf(CXCursor literal);
/// A string literal, with printf's conversions as OpenCL has them.
std::string formatStringOf(CXCursor literal);

} // namespace kiln::cuda
