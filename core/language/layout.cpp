#include "core/language/layout.h"

#include "core/model/cuda.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln::clang {
namespace {

std::optional<Scalar> scalarOf(CXType type)
{
    switch (type.kind) {
    case CXType_Char_S:
    case CXType_SChar: return Scalar::Char;
    case CXType_Bool:
    case CXType_Char_U:
    case CXType_UChar: return Scalar::UChar;
    case CXType_Short: return Scalar::Short;
    case CXType_UShort: return Scalar::UShort;
    case CXType_Int: return Scalar::Int;
    case CXType_UInt: return Scalar::UInt;
    case CXType_Long: return Scalar::Long;
    case CXType_ULong: return Scalar::ULong;
    case CXType_Half: return Scalar::Half;
    case CXType_Float: return Scalar::Float;
    case CXType_Double: return Scalar::Double;
    case CXType_Enum: return scalarOf(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    case CXType_Atomic: return scalarOf(clang_getCanonicalType(clang_Type_getValueType(type)));
    case CXType_Pointer: return clang_Type_getSizeOf(type) == 8 ? Scalar::ULong : Scalar::UInt;
    default: return std::nullopt;
    }
}

std::size_t sizeOf(CXType type)
{
    return static_cast<std::size_t>(std::max(clang_Type_getSizeOf(type), 0LL));
}

/// `budget` is the number of members that may yet be looked at: structs of structs can stand for billions.
Type layoutWithin(CXType type, std::int64_t& budget, int depth)
{
    const CXType canonical = clang_getCanonicalType(type);
    const bool isVector = canonical.kind == CXType_ExtVector || canonical.kind == CXType_Vector;
    if (const auto scalar = scalarOf(isVector ? clang_getCanonicalType(clang_getElementType(canonical)) : canonical)) {
        Type numbers = vectorType(*scalar, isVector ? static_cast<std::size_t>(clang_getNumElements(canonical)) : 1);
        for (const CXCursor child : canonical.kind == CXType_Enum ? childrenOf(clang_getTypeDeclaration(canonical))
                                                                  : std::vector<CXCursor>()) {
            if (child.kind == CXCursor_EnumConstantDecl)
                numbers.enumerators.push_back(
                    {nameOf(child), *scalar == Scalar::UInt
                                        ? static_cast<std::int64_t>(clang_getEnumConstantDeclUnsignedValue(child))
                                        : clang_getEnumConstantDeclValue(child)});
        }
        return numbers;
    }
    const CXCursor declaration = clang_getTypeDeclaration(canonical);
    if (auto number = canonical.kind == CXType_Record ? narrowFloatNamed(nameOf(declaration)) : std::nullopt)
        return std::move(*number);
    std::string name = spellingOf(type);
    if (name.find('(') != std::string::npos && canonical.kind == CXType_Record) // "(unnamed struct at /a/b.cl:3:5)"
        name = declaration.kind == CXCursor_UnionDecl ? "union" : "struct";
    const std::size_t size = sizeOf(canonical);
    // libclang walks all that is inside a struct for each offset in it.
    if (size == 0 || size > limits::components * sizeof(double) || depth > limits::nesting)
        return {name, size};

    std::vector<Member> members;
    if (canonical.kind == CXType_ConstantArray) {
        const CXType item = clang_getArrayElementType(type.kind == CXType_ConstantArray ? type : canonical);
        members.push_back({"", 0, layoutWithin(item, budget, depth + 1)});
        name = members.front().type.name;
        name.insert(std::min(name.find('['), name.size()), fmt::format("[{}]", clang_getArraySize(canonical)));
        return aggregateType(Type::Kind::Array, name, size, std::move(members));
    }
    if (canonical.kind != CXType_Record)
        return {name, size};
    for (const CXCursor field : fieldsOf(canonical)) {
        const long long bits = clang_Cursor_getOffsetOfField(field);
        if (--budget < 0 || bits < 0 || clang_Cursor_isBitField(field))
            return {name, size};
        const std::string member = nameOf(field);
        members.push_back({isIdentifier(member) ? member : "", static_cast<std::size_t>(bits / 8),
                           layoutWithin(clang_getCursorType(field), budget, depth + 1)});
    }
    return aggregateType(declaration.kind == CXCursor_UnionDecl ? Type::Kind::Union : Type::Kind::Struct, name, size,
                         std::move(members));
}

} // namespace

CXType targetOf(CXType type)
{
    switch (type.kind) {
    case CXType_Pointer: return clang_getPointeeType(type);
    case CXType_Elaborated: return targetOf(clang_Type_getNamedType(type));
    case CXType_Typedef: return targetOf(clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type)));
    case CXType_Unexposed: return clang_getPointeeType(clang_getCanonicalType(type));
    default: return clang_getArrayElementType(type);
    }
}

Type layoutOf(CXType type)
{
    std::int64_t budget = 4096;
    return layoutWithin(type, budget, 0);
}

AddressSpace spaceOf(CXType type)
{
    switch (clang_getAddressSpace(clang_getCanonicalType(type))) {
    case 1: return AddressSpace::Global;
    case 2: return AddressSpace::Local;
    case 3: return AddressSpace::Constant;
    default: return AddressSpace::Private;
    }
}

std::string spellingOf(CXType type)
{
    // clang writes a declarator, in which qualifiers and attributes stand among the brackets.
    std::string extents;
    for (; type.kind == CXType_ConstantArray; type = clang_getArrayElementType(type))
        extents += fmt::format("[{}]", clang_getArraySize(type));
    if (type.kind == CXType_Pointer)
        return spellingOf(clang_getPointeeType(type)) + "*" + extents;

    constexpr std::array<std::string_view, 8> qualifiers{"__private", "__global", "__local",  "__constant",
                                                         "__generic", "const",    "volatile", "restrict"};
    auto words = split(take(clang_getTypeSpelling(type)), ' ');
    std::erase_if(words, [&](const std::string& word) { return contains(qualifiers, word); });
    return replaced(fmt::format("{}", fmt::join(words, " ")), "unsigned ", "u") + extents;
}

std::string readable(std::string text)
{
    for (const std::string_view implied : {"__private ", "__generic ", " __private", "__private"})
        text = replaced(text, implied, "");
    for (const std::string_view word : {"global ", "local ", "constant ", "read_only ", "write_only ", "read_write "})
        text = replaced(text, fmt::format("__{}", word), word);
    // Built-ins are declared without the typedefs.
    for (const std::string_view integer : {"char", "short", "int", "long"})
        text = replaced(text, fmt::format("unsigned {}", integer), fmt::format("u{}", integer));
    if (text.find("ext_vector_type") != std::string::npos) {
        for (const int lanes : {2, 3, 4, 8, 16})
            text = replaced(text, fmt::format(" __attribute__((ext_vector_type({})))", lanes), std::to_string(lanes));
    }
    return std::string(trimmed(text));
}

} // namespace kiln::clang
