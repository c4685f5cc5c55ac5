#pragma once

#include "core/language/cursor.h"
#include "core/model/signature.h"

namespace kiln::clang {

/// A type's layout, through any typedefs.
Type layoutOf(CXType type);
AddressSpace spaceOf(CXType type);
/// The type as the source has it, without qualifiers.
std::string spellingOf(CXType type);

} // namespace kiln::clang
