#pragma once

#include "core/language/cuda/syntax.h"

namespace kiln::cuda {

enum class Space : std::uint8_t { Unknown, Private, Global, Local, Constant };

/// The address space of a value, then that of what it points to, and so on for each level of pointers and references.
using Spaces = std::vector<Space>;

struct Code
{
    enum class Binding : std::uint8_t { Postfix, Prefix, Loose };

    std::string text;
    Binding binding = Binding::Postfix;
    Spaces spaces{Space::Private}; ///< an array has the spaces of a pointer to its first element
    bool isPlace = false; ///< it is an lvalue, and so has an address
    bool isArray = false;
    bool isNull = false; ///< a null pointer, which fits any space
    bool isChoice = false; ///< an lvalue in C++ but not in C: see asPlace()
    bool isCopy = false; ///< a copy of an lvalue whose space varies, so no pointer can refer to it
    std::string address{}; ///< set only if the address is not just & before the text
    Spaces* variable = nullptr; ///< a variable's spaces that end in these, for an assignment to resolve

    /// Returns the text, in brackets if it binds more loosely than `needed`.
    std::string as(Binding needed) const { return binding > needed ? "(" + text + ")" : text; }
};

Code prefixed(const std::string& prefix, const Code& operand);
/// Returns `code` with the same target address spaces as `pointer`.
Code pointingLike(Code code, const Code& pointer);
/// Returns the lvalue that a pointer or an array refers to, with `text` as its text.
Code pointee(const Code& pointer, std::string text, Code::Binding binding, CXType type);
/// Marks the code as an lvalue. An array becomes the pointer to its first element.
Code placed(Code code, CXType type);
/// In C, a ?: or an assignment is not an lvalue, so one that is used as an lvalue is written through its address.
Code asPlace(Code code);
Code addressOf(const Code& place);

inline bool isReference(CXType type)
{
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

inline bool isArray(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

inline bool isReal(CXType type)
{
    return type.kind == CXType_Float || type.kind == CXType_Double;
}

/// A bool, an integer, a real or an enum.
inline bool isNumber(CXType type)
{
    return (type.kind >= CXType_Bool && type.kind <= CXType_LongDouble) || type.kind == CXType_Enum;
}

inline CXType canonicalTypeOf(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

/// Returns `own`, followed by `others` for each level of pointers and references in the type.
inline Spaces spacesFor(CXType type, Space own, Space others)
{
    Spaces spaces{own};
    while (isArray(type) || isReference(type) || type.kind == CXType_Pointer) {
        if (!isArray(type))
            spaces.push_back(others);
        type = isArray(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    }
    return spaces;
}

} // namespace kiln::cuda
