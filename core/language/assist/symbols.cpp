#include "core/language/assist/symbols.h"

#include "core/language/layout.h"
#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln::clang {
namespace {

constexpr std::size_t mostLines = 24;

std::string typeText(CXType type)
{
    return readable(take(clang_getTypeSpelling(type)));
}

std::string declare(CXType type, const std::string& name)
{
    const std::string text = typeText(type);
    const std::size_t extents =
        text.ends_with(']') && text.find('(') == std::string::npos ? text.find('[') : text.size();
    const std::string_view base = trimmed(std::string_view(text).substr(0, extents));
    return fmt::format("{}{}{}{}", base, base.ends_with('*') || name.empty() ? "" : " ", name, text.substr(extents));
}

/// Empty for a type whose size only the device knows, such as an image.
std::string sizeText(CXType type)
{
    const CXType canonical = clang_getCanonicalType(type);
    const bool isOpaque = canonical.kind >= CXType_OCLImage1dRO && canonical.kind <= CXType_OCLReserveID;
    const long long size = isOpaque || canonical.kind == CXType_Void ? -1 : clang_Type_getSizeOf(canonical);
    return size < 0 ? "" : fmt::format("{}, aligned to {}", plural(size, "byte"), clang_Type_getAlignOf(canonical));
}

void addFields(CXType record, std::vector<std::string>& lines)
{
    std::vector<CXCursor> fields;
    const auto collect = [](CXCursor field, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(field);
        return CXVisit_Continue;
    };
    clang_Type_visitFields(record, collect, &fields);
    if (fields.empty() || clang_Type_getSizeOf(record) < 0)
        return;
    lines.insert(lines.end(), {"", "offset  size"});
    long long end = 0;
    const auto row = [&](long long offset, long long size, std::string_view text) {
        lines.push_back(fmt::format("{:>6}  {:>4}  {}", offset, size, text));
        end = std::max(end, offset + size);
    };
    const auto padTo = [&](long long offset) {
        if (offset > end)
            row(end, offset - end, "(padding)");
    };
    for (const CXCursor field : fields) {
        const CXType type = clang_getCursorType(field);
        const long long offset = clang_Cursor_getOffsetOfField(field) / 8;
        padTo(offset);
        row(offset, std::max(clang_Type_getSizeOf(type), 0LL), declare(type, nameOf(field)));
    }
    padTo(clang_Type_getSizeOf(record));
}

void addLayout(CXType type, std::vector<std::string>& lines)
{
    if (std::string size = sizeText(type); !size.empty())
        lines.push_back(std::move(size));
    CXType inner = clang_getCanonicalType(type);
    if (inner.kind == CXType_Pointer || inner.kind == CXType_ConstantArray) {
        const CXType target = targetOf(type);
        if (const std::string size = sizeText(target); !size.empty())
            lines.push_back(fmt::format("Each {}: {}", spellingOf(target), size));
        inner = clang_getCanonicalType(target);
    }
    if (inner.kind == CXType_Record)
        addFields(inner, lines);
}

std::string signatureOf(CXCursor function)
{
    std::vector<std::string> parameters;
    for (int i = 0; i < clang_Cursor_getNumArguments(function); ++i) {
        const CXCursor parameter = clang_Cursor_getArgument(function, i);
        parameters.push_back(declare(clang_getCursorType(parameter), nameOf(parameter)));
    }
    if (clang_Cursor_isVariadic(function))
        parameters.emplace_back("...");
    const std::string head = (isKernel(declarationOf(function)) ? "kernel " : "")
                           + declare(clang_getCursorResultType(function), nameOf(function));
    const std::string line = fmt::format("{}({})", head, fmt::join(parameters, ", "));
    return line.size() <= 90 ? line : fmt::format("{}(\n    {})", head, fmt::join(parameters, ",\n    "));
}

std::string macroText(CXCursor macro)
{
    std::string text = "#define";
    std::size_t end = 0;
    for (const Token& token : tokensOf(macro)) {
        if (end == 0 || token.begin > end)
            text += text.size() - (text.rfind('\n') + 1) > 80 ? "\n    " : " ";
        text += token.text;
        end = token.end;
    }
    return end > 0 ? text : text + " " + nameOf(macro);
}

std::vector<std::string> describe(CXCursor cursor, bool isBuiltin)
{
    const std::string name = nameOf(cursor);
    const CXType type = clang_getCursorType(cursor);
    if (clang_isInvalidDeclaration(cursor))
        return {}; // clang has made it an int
    std::vector<std::string> lines;
    switch (cursor.kind) {
    case CXCursor_MacroDefinition: return split(macroText(cursor), '\n');
    case CXCursor_FunctionDecl: return split(signatureOf(cursor), '\n');
    case CXCursor_EnumConstantDecl: return {fmt::format("{} = {}", name, clang_getEnumConstantDeclValue(cursor))};
    case CXCursor_TypedefDecl: {
        const CXType underlying = clang_getTypedefDeclUnderlyingType(cursor);
        lines.push_back(isBuiltin ? name : "typedef " + declare(underlying, name));
        break;
    }
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl: lines.push_back(typeText(type)); break;
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl: lines.push_back(declare(type, name)); break;
    case CXCursor_FieldDecl:
        lines.push_back(declare(type, name));
        if (const long long bits = clang_Cursor_getOffsetOfField(cursor); bits >= 0)
            lines.push_back(fmt::format("At offset {} of {}", bits / 8,
                                        typeText(clang_getCursorType(clang_getCursorSemanticParent(cursor)))));
        break;
    default: return {};
    }
    addLayout(type, lines);
    return lines;
}

std::string joinLines(std::vector<std::string> lines)
{
    if (lines.size() > mostLines + 1) {
        const std::size_t left = lines.size() - mostLines;
        lines.resize(mostLines);
        lines.push_back(fmt::format("… and {} more lines", left));
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

TextSpan wordAt(std::string_view text, std::size_t offset)
{
    const auto isLetter = [&](std::size_t at) {
        return std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '_' || (text[at] & 0x80) != 0;
    };
    TextSpan word{offset, offset};
    while (word.begin > 0 && isLetter(word.begin - 1))
        --word.begin;
    while (word.end < text.size() && isLetter(word.end))
        ++word.end;
    return word;
}

} // namespace

CodeSymbol symbolAt(const ResidentUnit& unit, std::size_t offset)
{
    const std::string& text = unit.text();
    const TextSpan span = wordAt(text, std::min(offset, text.size()));
    const std::string word = text.substr(span.begin, span.end - span.begin);
    const CXCursor cursor = clang_getCursor(
        unit.get(), clang_getLocationForOffset(unit.get(), unit.file(), static_cast<unsigned>(span.begin)));
    if (cursor.kind == CXCursor_InclusionDirective) {
        const CXFile header = clang_getIncludedFile(cursor);
        return header ? CodeSymbol{nameOf(cursor), pathOf(header), false, pathOf(header)} : CodeSymbol();
    }

    CXCursor target = clang_getCursorReferenced(cursor);
    if (cursor.kind == CXCursor_UnexposedExpr && span.begin > 0 && text[span.begin - 1] == '.' && isIdentifier(word)
        && nameOf(target) != word) {
        const CXType type = clang_getCursorType(cursor);
        if (sizeText(type).empty() || layoutOf(type).isOpaque())
            return {};
        return {word, fmt::format("{} .{}\n{}", layoutOf(type).name, word, sizeText(type)), true};
    }
    // Between names, the cursor is whatever encloses them.
    if (word.empty() || nameOf(target) != word)
        return {};
    if (const CXCursor definition = clang_getCursorDefinition(target); !clang_Cursor_isNull(definition))
        target = definition;

    const Position at = positionOf(clang_getCursorLocation(target));
    CodeSymbol symbol{.name = word, .isBuiltin = isBuiltin(target) || pathOf(at.file) == driverMacrosFile};
    std::vector<std::string> lines = describe(target, symbol.isBuiltin);
    if (!symbol.isBuiltin) {
        if (const std::string comment = take(clang_Cursor_getBriefCommentText(target)); !comment.empty())
            lines.insert(lines.end(), {"", comment});
        symbol.file = pathOf(at.file) == preludeFile ? std::string(preludeName) : pathOf(at.file);
        symbol.offset = at.offset;
    }
    symbol.description = joinLines(std::move(lines));
    return symbol;
}

} // namespace kiln::clang
