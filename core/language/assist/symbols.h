#pragma once

#include "core/language/assist/resident_unit.h"

namespace kiln::clang {

/// What the name at an offset of the edited file stands for, and where that is defined.
CodeSymbol symbolAt(const ResidentUnit& unit, std::size_t offset);

} // namespace kiln::clang
