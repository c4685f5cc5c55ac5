#pragma once

#include "core/language/assist/resident_unit.h"

namespace kiln::clang {

/// The components of the vector before the dot at `dot`, or nothing if it is no vector. libclang completes none.
std::vector<Completion> swizzlesAt(ResidentUnit& unit, CodeContext context, std::size_t dot);

} // namespace kiln::clang
