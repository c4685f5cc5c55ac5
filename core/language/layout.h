#pragma once

#include "core/language/cursor.h"
#include "core/model/signature.h"

namespace kiln::clang {

/// What a pointer points to or an array holds, under the name that the source gives it.
CXType targetOf(CXType type);
/// A type's layout, through any typedefs.
Type layoutOf(CXType type);
AddressSpace spaceOf(CXType type);
/// The type as the source has it, without qualifiers.
std::string spellingOf(CXType type);
/// clang's text for a type or declaration, with qualifiers as people write them.
std::string readable(std::string text);

} // namespace kiln::clang
