#include "core/language/signatures.h"

#include "core/language/layout.h"
#include "core/language/reach.h"
#include "core/language/repairs.h"
#include "core/language/translation_unit.h"
#include "core/language/usage.h"
#include "core/language/writes.h"
#include "core/model/cuda.h"
#include "core/model/text.h"

#include <charconv>

namespace kiln {
namespace {

using namespace clang;

Shape requiredGroupOf(std::string_view declaration)
{
    constexpr std::string_view attribute = "reqd_work_group_size(";
    const auto start = declaration.find(attribute);
    if (start == std::string_view::npos)
        return {};
    declaration.remove_prefix(start + attribute.size());
    Shape extents;
    for (const std::string& part : split(declaration.substr(0, declaration.find(')')), ',')) {
        const std::string_view digits = trimmed(part);
        std::from_chars(digits.begin(), digits.end(), extents.emplace_back(1));
    }
    return extents;
}

/// Turns a CUDA vector that had to become a struct, such as its 12-byte float3, back into a vector.
Type asInCuda(Type type)
{
    const std::string name = withoutRenaming(type.name);
    if (name == type.name || !builtinType(name) || type.components.size() != builtinType(name)->components.size())
        return type;
    return {.name = name, .size = type.size, .components = std::move(type.components)};
}

Parameter parameterOf(CXCursor cursor, const WriteFinder& writes)
{
    Parameter parameter{withoutRenaming(nameOf(cursor))};
    if (clang_isInvalidDeclaration(cursor))
        return parameter; // clang has made it an int
    const CXType written = clang_getCursorType(cursor);
    const CXType type = clang_getCanonicalType(written);
    parameter.spelling = spellingOf(written);
    if (type.kind == CXType_Pointer || type.kind == CXType_IncompleteArray || type.kind == CXType_ConstantArray) {
        const bool isPointer = type.kind == CXType_Pointer;
        // A canonical array holds its elements' qualifiers.
        const CXType qualified = isPointer ? clang_getPointeeType(type) : type;
        parameter.kind = Parameter::Kind::Pointer;
        parameter.space = spaceOf(qualified);
        parameter.readOnly = clang_isConstQualifiedType(qualified) || parameter.space == AddressSpace::Constant;
        parameter.type = layoutOf(targetOf(written));
        if (!isPointer)
            parameter.spelling = spellingOf(targetOf(written)) + "*";
        if (parameter.spelling.find(alignedPrefix) != std::string::npos) {
            const CXType element = clang_getCursorType(fieldsOf(clang_getCanonicalType(qualified)).at(0));
            parameter.type = layoutOf(element);
            parameter.spelling = spellingOf(element) + "*";
        }
    } else if (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW) {
        parameter.kind = Parameter::Kind::Image;
        parameter.space = AddressSpace::Global;
        parameter.readOnly = type.kind <= CXType_OCLImage3dRO;
        parameter.type.name = split(spellingOf(type), ' ').back();
        parameter.spelling = parameter.type.name;
    } else {
        parameter.kind = type.kind == CXType_OCLSampler ? Parameter::Kind::Sampler : Parameter::Kind::Value;
        parameter.type = layoutOf(written);
    }
    parameter.type = asInCuda(std::move(parameter.type));
    parameter.spelling = withoutRenaming(parameter.spelling);
    parameter.isOnlyRead = parameter.kind == Parameter::Kind::Pointer && parameter.space == AddressSpace::Global
                             ? !writes.mayWriteParameter(cursor)
                             : parameter.readOnly;
    return parameter;
}

KernelInfo kernelOf(CXCursor function, std::string_view declaration, const WriteFinder& writes)
{
    const Place place = placeOf(clang_getCursorLocation(function));
    KernelInfo kernel{.name = withoutRenaming(nameOf(function)),
                      .requiredGroup = requiredGroupOf(declaration),
                      .usage = usageOf(function),
                      .file = place.file,
                      .line = place.line};
    for (int i = 0; i < clang_Cursor_getNumArguments(function); ++i)
        kernel.parameters.push_back(parameterOf(clang_Cursor_getArgument(function, i), writes));
    estimateReach(function, kernel.parameters);
    findPixelTypes(function, kernel.parameters);
    findOnlyAssigned(function, kernel.parameters);
    return kernel;
}

bool isTaggedType(CXCursor cursor)
{
    return (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_EnumDecl)
        && clang_isCursorDefinition(cursor) && !clang_isInvalidDeclaration(cursor) && !clang_Cursor_isAnonymous(cursor)
        && spellingOf(clang_getCursorType(cursor)).find(' ') != std::string::npos; // not just a typedef's name
}

/// Editing a function's body changes no layout, so it must not cost a new confirmation on the device.
std::uint64_t hashOutside(const std::vector<CXCursor>& functions, const ProgramSource& program)
{
    std::map<std::string, std::map<std::size_t, std::size_t>> skipped; // from and to, by file
    for (const CXCursor function : functions) {
        const CXSourceRange extent = clang_getCursorExtent(function);
        const Position start = positionOf(clang_getRangeStart(extent));
        const Position end = positionOf(clang_getRangeEnd(extent));
        if (start.file && start.file == end.file)
            skipped[pathOf(start.file)][start.offset] = end.offset;
    }
    std::string text = fmt::format("{} {}{}", fmt::join(program.options, " "), program.driverMacros, program.prelude);
    for (const SourceFile& file : program.files) {
        std::size_t done = 0;
        for (const auto& [from, to] : skipped[file.path]) {
            if (from < done || to < from || to > file.text.size())
                continue;
            text.append(file.text, done, from - done);
            done = to;
        }
        text.append(file.text, done);
    }
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    return std::hash<std::string>()(text);
}

} // namespace

SourceReading readSignatures(const ProgramSource& program, const Dialect& dialect)
{
    const TranslationUnit unit(program, dialect);
    SourceReading reading{.headers = includedFilesOf(unit.get(), program), .hasErrors = unit.hasErrors()};
    const WriteFinder writes(unit.root());
    std::vector<CXCursor> functions;
    for (const CXCursor cursor : childrenOf(unit.root())) {
        if (isInClangsHeaders(cursor))
            continue;
        if (cursor.kind == CXCursor_TypedefDecl && !clang_isInvalidDeclaration(cursor)) {
            reading.types.push_back({withoutRenaming(nameOf(cursor)), asInCuda(layoutOf(clang_getCursorType(cursor)))});
        } else if (isTaggedType(cursor)) {
            reading.types.push_back({spellingOf(clang_getCursorType(cursor)), layoutOf(clang_getCursorType(cursor))});
        } else if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor)) {
            functions.push_back(cursor);
            if (const std::string declaration = declarationOf(cursor); isKernel(declaration))
                reading.kernels.push_back(kernelOf(cursor, declaration, writes));
        }
    }
    for (KernelInfo& kernel : reading.kernels) {
        if (const SourceFile* translation = translationIn(program))
            traceToCuda(*translation, kernel.file, kernel.line);
    }
    reading.repairs = findRepairs(functions, writes, dialect.bugs);
    reading.declarations = hashOutside(functions, program);
    return reading;
}

} // namespace kiln
