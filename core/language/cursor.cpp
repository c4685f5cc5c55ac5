#include "core/language/cursor.h"

#include "core/model/paths.h"
#include "core/model/text.h"

#include <filesystem>

namespace kiln::clang {

std::string take(CXString text)
{
    const char* characters = clang_getCString(text);
    std::string copy = characters ? characters : "";
    clang_disposeString(text);
    return copy;
}

std::string nameOf(CXCursor cursor)
{
    return take(clang_getCursorSpelling(cursor));
}

std::vector<CXCursor> childrenOf(CXCursor cursor)
{
    std::vector<CXCursor> children;
    const auto collect = [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
    };
    clang_visitChildren(cursor, collect, &children);
    return children;
}

std::vector<CXCursor> fieldsOf(CXType record)
{
    std::vector<CXCursor> fields;
    const auto collect = [](CXCursor field, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(field);
        return CXVisit_Continue;
    };
    clang_Type_visitFields(record, collect, &fields);
    return fields;
}

void forEachDescendant(CXCursor cursor, std::function<void(CXCursor)> visit)
{
    const auto call = [](CXCursor child, CXCursor, CXClientData function) {
        (*static_cast<std::function<void(CXCursor)>*>(function))(child);
        return CXChildVisit_Recurse;
    };
    clang_visitChildren(cursor, call, &visit);
}

std::optional<std::int64_t> constantOf(CXCursor expression)
{
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    if (!result)
        return std::nullopt;
    std::optional<std::int64_t> value;
    if (clang_EvalResult_getKind(result) == CXEval_Int)
        value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return value;
}

CXCursor unwrapped(CXCursor expression)
{
    const CXCursorKind kind = clang_getCursorKind(expression);
    if (kind != CXCursor_UnexposedExpr && kind != CXCursor_ParenExpr && kind != CXCursor_CStyleCastExpr)
        return expression;
    const auto children = childrenOf(expression);
    return children.empty() ? expression : unwrapped(children.back());
}

std::string declarationOf(CXCursor function)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    std::string text = take(clang_getCursorPrettyPrinted(function, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

bool isKernel(std::string_view declaration)
{
    const auto words = split(declaration, ' ');
    return contains(words, "kernel") || contains(words, "__kernel");
}

bool isInClangsHeaders(CXCursor cursor)
{
    const CXSourceLocation location = clang_getCursorLocation(cursor);
    return clang_Location_isInSystemHeader(location)
        && take(clang_getFileName(positionOf(location).file)).starts_with(KILN_CLANG_HEADERS);
}

bool isBuiltin(CXCursor declaration)
{
    // clang declares a built-in function on demand, at the place of its first use.
    const CXSourceLocation location = clang_getCursorLocation(declaration);
    const bool isOnDemand = declaration.kind == CXCursor_FunctionDecl && !clang_isCursorDefinition(declaration)
                         && clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(declaration)), location);
    return isOnDemand || !positionOf(location).file || isInClangsHeaders(declaration);
}

Place placeOf(CXSourceLocation location)
{
    CXFile file = nullptr;
    unsigned line = 0;
    unsigned column = 0;
    clang_getExpansionLocation(location, &file, &line, &column, nullptr);
    return {pathOf(file), static_cast<int>(line), static_cast<int>(column)};
}

Position positionOf(CXSourceLocation location)
{
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getFileLocation(location, &file, nullptr, nullptr, &offset);
    return {file, offset};
}

std::string pathOf(CXFile file)
{
    return withoutDots(take(clang_getFileName(file)));
}

std::vector<Token> tokensIn(CXTranslationUnit unit, CXSourceRange range, bool withComments)
{
    CXToken* raw = nullptr;
    unsigned count = 0;
    clang_tokenize(unit, range, &raw, &count);
    std::vector<Token> tokens;
    for (const CXToken token : std::span(raw, count)) {
        const CXSourceRange extent = clang_getTokenExtent(unit, token);
        const Position start = positionOf(clang_getRangeStart(extent));
        if (withComments || clang_getTokenKind(token) != CXToken_Comment)
            tokens.push_back({take(clang_getTokenSpelling(unit, token)), start.file, start.offset,
                              positionOf(clang_getRangeEnd(extent)).offset});
    }
    clang_disposeTokens(unit, raw, count);
    return tokens;
}

std::vector<Token> tokensOf(CXCursor cursor)
{
    return tokensIn(clang_Cursor_getTranslationUnit(cursor), clang_getCursorExtent(cursor));
}

Token tokenAt(CXCursor cursor, CXSourceLocation location)
{
    const auto tokens = tokensIn(clang_Cursor_getTranslationUnit(cursor), clang_getRange(location, location), true);
    return tokens.empty() ? Token() : tokens.front();
}

} // namespace kiln::clang
