#pragma once

#include "core/language/cuda/syntax.h"

namespace kiln::cuda {

enum class Space : std::uint8_t { Unknown, Private, Global, Local, Constant };

/// Where something lies, then where it points, and so on for each level of pointers and references.
using Spaces = std::vector<Space>;

/// A translated expression.
struct Code
{
    enum class Binding : std::uint8_t { Postfix, Prefix, Loose };

    std::string text;
    Binding binding = Binding::Postfix;
    Spaces spaces{Space::Private}; ///< an array has those of a pointer to its first element
    bool isPlace = false; ///< it has an address
    bool isArray = false;
    bool isNull = false; ///< a null pointer, which fits any space
    bool isChoice = false; ///< a place only in C++: see asPlace()
    bool isCopy = false; ///< of a place that may lie in one space or another, so that no pointer can stand for it
    std::string address{}; ///< where that is not just & before the text
    Spaces* variable = nullptr; ///< whose spaces end in these, so that an assignment can settle them

    /// In brackets, if it binds more loosely than this.
    std::string as(Binding needed) const { return binding > needed ? "(" + text + ")" : text; }
};

Code prefixed(const std::string& prefix, const Code& operand);
/// A value that points where `pointer` does.
Code pointingLike(Code code, const Code& pointer);
/// The place that a pointer or an array stands for, with `text` for it.
Code pointee(const Code& pointer, std::string text, Code::Binding binding, CXType type);
/// A place, with an array as the pointer to its first element.
Code placed(Code code, CXType type);
/// In C, a ?: or an assignment is no place, so one that is used as such goes through its address.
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

/// `own`, and `others` for each level of pointers and references in the type.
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
