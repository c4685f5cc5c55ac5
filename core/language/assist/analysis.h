#pragma once

#include "core/language/assist/resident_unit.h"

namespace kiln::clang {

/// The edited file's diagnostics, inactive lines and functions. An error in a header is marked at its #include.
CodeAnalysis analysisOf(const ResidentUnit& unit);

} // namespace kiln::clang
