#include "core/language/cuda/type_writer.h"

#include "core/language/cuda_headers.h"
#include "core/model/cuda.h"
#include "core/model/text.h"

#include <utility>

namespace kiln::cuda {
namespace {

std::string_view scalarNameOf(CXTypeKind kind)
{
    switch (kind) {
    case CXType_Void: return "void";
    case CXType_Bool: // OpenCL's has no fixed size, and cannot be an argument
    case CXType_UChar:
    case CXType_Char_U: return "uchar";
    case CXType_Char_S:
    case CXType_SChar: return "char";
    case CXType_Short: return "short";
    case CXType_UShort: return "ushort";
    case CXType_Int: return "int";
    case CXType_UInt: return "uint";
    case CXType_Long:
    case CXType_LongLong: return "long";
    case CXType_ULong:
    case CXType_ULongLong: return "ulong";
    case CXType_Float: return "float";
    case CXType_Double: return "double";
    default: return {};
    }
}

void requirePlain(CXType type, CXCursor declaration, CXCursor use)
{
    const CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    const std::string name = clang::nameOf(declaration);
    std::vector<CXCursor> members = childrenOf(declaration);
    for (const CXCursor member : members.empty() && !clang_Cursor_isNull(pattern) ? childrenOf(pattern) : members) {
        const CXCursorKind kind = member.kind;
        if (kind == CXCursor_CXXMethod || kind == CXCursor_Constructor || kind == CXCursor_Destructor
            || kind == CXCursor_ConversionFunction || kind == CXCursor_FunctionTemplate)
            refuseAt(isInLibrary(declaration) ? use : member,
                     "{} has the method {}, and classes with methods are not translated to OpenCL.", name,
                     clang::nameOf(member));
        if (kind == CXCursor_CXXBaseSpecifier)
            unsupported(isInLibrary(declaration) ? use : declaration, "The base class of " + name);
    }
    if (clang_Type_getSizeOf(type) < 0)
        refuseAt(use, "{} is not defined.", name);
    if (!clang_isPODType(type))
        refuseAt(declaration, "{} is no plain struct: default values of fields are not translated to OpenCL.", name);
}

std::string qualifiersOf(CXType type, Space space)
{
    return fmt::format("{}{}", clang_isConstQualifiedType(type) && space != Space::Constant ? "const " : "",
                       clang_isVolatileQualifiedType(type) ? "volatile " : "");
}

} // namespace

std::string_view keywordOf(Space space)
{
    return space == Space::Private  ? ""
         : space == Space::Local    ? "local "
         : space == Space::Constant ? "constant "
                                    : "global ";
}

std::string fieldName(CXCursor field)
{
    const std::string name = nameOf(field);
    return isReservedWord(name) ? std::string(renamedPrefix) + name : name;
}

bool isNativeVector(CXType type)
{
    return type.kind == CXType_Record && !annotationOf(clang_getTypeDeclaration(type)).empty();
}

bool holdsPointer(CXType type)
{
    if (isArray(type))
        return holdsPointer(clang_getArrayElementType(type));
    return type.kind == CXType_Pointer || isReference(type)
        || (type.kind == CXType_Record && std::ranges::any_of(fieldsOf(type), holdsPointer, canonicalTypeOf));
}

bool holdsDim3(CXType type)
{
    const CXCursor declaration = clang_getTypeDeclaration(type);
    return isArray(type) ? holdsDim3(clang_getArrayElementType(type))
                         : isInPrelude(declaration) && clang::nameOf(declaration) == "dim3";
}

TypeWriter::TypeWriter(const CudaUnit& unit, Names& names, bool hasDoubles, bool mayAlias)
    : m_unit(unit)
    , m_names(names)
    , m_hasDoubles(hasDoubles)
    , m_mayAlias(mayAlias)
{
}

std::string TypeWriter::nameOf(CXType type, CXCursor use)
{
    if (type.kind == CXType_Enum)
        return nameOf(clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type))), use);
    if (isNativeVector(type)) {
        nameOf(canonicalTypeOf(fieldsOf(type).front()), use);
        return annotationOf(clang_getTypeDeclaration(type));
    }
    if (const std::string name = clang::nameOf(clang_getTypeDeclaration(type)); mentionsHalf(name))
        throw Refusal(placeOf(use), halfRefusal(name));
    if (type.kind == CXType_Record)
        return structNamed(type, use);
    if (type.kind == CXType_FunctionProto)
        unsupported(use, "A pointer to a function");
    if (scalarNameOf(type.kind).empty())
        unsupported(use, "The type " + take(clang_getTypeSpelling(type)));
    m_usesDoubles = m_usesDoubles || type.kind == CXType_Double;
    if (type.kind == CXType_Double && !m_hasDoubles)
        refuseAt(use, "This computes in double. A literal such as 0.5 is one: write 0.5f.");
    return std::string(scalarNameOf(type.kind));
}

std::string TypeWriter::pointeeNamed(CXType type, CXCursor use)
{
    std::string name = nameOf(type, use), alias = "any_" + name;
    if (!m_mayAlias || clang_Type_getSizeOf(type) < 2 || isNativeVector(type) || !isIdentifier(name))
        return name;
    if (const std::string text = fmt::format("typedef {} __attribute__((may_alias)) {};\n\n", name, alias);
        m_definitions.find(text) == std::string::npos) {
        m_definitions += text;
        m_names.add(alias);
    }
    return alias;
}

std::string TypeWriter::declarePlainly(CXType type, std::span<const Space> spaces, std::string name, CXCursor use)
{
    const bool mayAlias = std::exchange(m_mayAlias, false);
    std::string text = declare(type, spaces, std::move(name), use);
    m_mayAlias = mayAlias;
    return text;
}

std::string TypeWriter::declare(CXType type, std::span<const Space> spaces, std::string name, CXCursor use)
{
    // A canonical array holds its elements' qualifiers.
    const std::string qualifiers = qualifiersOf(type, spaces.front());
    for (; isArray(type); type = clang_getArrayElementType(type))
        name += type.kind == CXType_ConstantArray ? fmt::format("[{}]", clang_getArraySize(type)) : "[]";
    if (type.kind != CXType_Pointer && !isReference(type))
        return std::string(trimmed(fmt::format(
            "{}{}{} {}", keywordOf(spaces.front()), qualifiers,
            name.starts_with('*') || name.starts_with("(*") ? pointeeNamed(type, use) : nameOf(type, use), name)));
    const CXType target = clang_getPointeeType(type);
    name = fmt::format("*{}{}{}{}", keywordOf(spaces.front()), qualifiers,
                       clang_isRestrictQualifiedType(type) ? "restrict " : "", name);
    const Spaces rest = spaces.size() > 1 ? Spaces(spaces.begin() + 1, spaces.end()) : Spaces{Space::Global};
    return declare(target, rest, isArray(target) ? "(" + name + ")" : name, use);
}

// Both compilers put a field at the next multiple of its alignment. Where an attribute moved it further, it is padded.
std::string TypeWriter::fieldsText(CXType type)
{
    const bool isUnion = clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl;
    std::string text;
    long long end = 0, widest = 1;
    for (const CXCursor field : fieldsOf(type)) {
        const CXType held = canonicalTypeOf(field);
        if (clang_Cursor_isBitField(field) || !isIdentifier(clang::nameOf(field)) || isReference(held))
            unsupported(field, "A bit-field, a reference or an unnamed member in a struct");
        const long long offset = clang_Cursor_getOffsetOfField(field) / 8, alignment = clang_Type_getAlignOf(held);
        if (offset % alignment != 0 || clang_Type_getAlignOf(type) < alignment)
            unsupported(field, "A packed struct");
        if (!isUnion && offset >= end + alignment)
            text += fmt::format("    uchar padding_{}[{}];\n", end, offset - end);
        end = offset + clang_Type_getSizeOf(held);
        widest = std::max(widest, alignment);
        text += fmt::format("    {};\n",
                            declare(held, spacesFor(held, Space::Private, Space::Global), fieldName(field), field));
    }
    const long long alignment = clang_Type_getAlignOf(type);
    return fmt::format("{{\n{}}}{}", text.empty() ? "    uchar unused;\n" : text,
                       alignment > widest ? fmt::format(" __attribute__((aligned({})))", alignment) : "");
}

std::string TypeWriter::structNamed(CXType type, CXCursor use)
{
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const char* tag = declaration.kind == CXCursor_UnionDecl ? "union" : "struct";
    if (const auto known = m_structs.find(declaration); known != m_structs.end())
        return known->second;
    m_unit.requireSound(declaration);
    if (!isInPrelude(declaration))
        requirePlain(type, declaration, use);
    const std::string spelling = take(clang_getTypeSpelling(clang_getCursorType(declaration)));
    const std::string name = m_names.claim(isInPrelude(declaration) ? std::string(renamedPrefix) + spelling
                                           : spelling.find('(') != std::string::npos ? "unnamed"
                                                                                     : identifierFrom(spelling));
    m_structs[declaration] = fmt::format("{} {}", tag, name); // for a field that points to its own kind
    const std::string fields = fieldsText(type);
    m_definitions += fmt::format("typedef {0} {1} {2} {1};\n\n", tag, name, fields);
    return m_structs[declaration] = name;
}

// NVIDIA ignores alignment attributes on a parameter, and uses only the type that the parameter points to.
std::string TypeWriter::alignedFor(CXType element, int alignment, CXCursor use)
{
    const std::string fields =
        fmt::format("{}; {} alignment;", declarePlainly(element, std::array{Space::Private}, "element", use),
                    alignment > 64 ? "ulong16" : fmt::format("uint{}", alignment / 4));
    std::string name = fmt::format("{}{}", alignedPrefix, identifierFrom(fields));
    if (!m_names.has(name))
        m_definitions += fmt::format("typedef union {{ {} }} {};\n\n", fields, m_names.claim(name));
    return name;
}

void TypeWriter::addAliases()
{
    for (const CXCursor cursor : m_unit.declarations()) {
        const bool isAlias = cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl
                          || cursor.kind == CXCursor_EnumDecl;
        const CXType type = canonicalTypeOf(cursor);
        const std::string name = clang::nameOf(cursor);
        const bool isUsable = m_structs.contains(clang_getTypeDeclaration(type)) || type.kind == CXType_Enum
                           || isNativeVector(type) || (type.kind != CXType_Void && !scalarNameOf(type.kind).empty());
        const bool needsDoubles = take(clang_getTypeSpelling(type)).find("double") != std::string::npos;
        if (isAlias && isUsable && (m_hasDoubles || !needsDoubles) && !clang_isInvalidDeclaration(cursor)
            && isIdentifier(name) && m_names.unused(name) == name)
            m_definitions += fmt::format("typedef {} {};\n\n", nameOf(type, cursor), m_names.claim(name));
    }
}

} // namespace kiln::cuda
