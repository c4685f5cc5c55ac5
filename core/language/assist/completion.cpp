#include "core/language/assist/completion.h"

#include "core/language/layout.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <span>

namespace kiln::clang {
namespace {

struct Parts
{
    std::string result;
    std::string name;
    std::vector<std::string> parameters;
    bool isCalled = false;

    Overload overload() const { return {std::string(trimmed(result + " " + name)), parameters}; }
};

void readParts(CXCompletionString string, Parts& parts)
{
    for (unsigned i = 0; i < clang_getNumCompletionChunks(string); ++i) {
        const std::string text = take(clang_getCompletionChunkText(string, i));
        switch (clang_getCompletionChunkKind(string, i)) {
        case CXCompletionChunk_ResultType: parts.result = readable(text); break;
        case CXCompletionChunk_TypedText: parts.name = text; break;
        case CXCompletionChunk_Text:
            if (parts.name.empty())
                parts.name = text; // an overload's name is not there to be typed
            break;
        case CXCompletionChunk_LeftParen: parts.isCalled = true; break;
        case CXCompletionChunk_Optional: readParts(clang_getCompletionChunkCompletionString(string, i), parts); break;
        case CXCompletionChunk_Placeholder:
        case CXCompletionChunk_CurrentParameter:
            // clang joins an ellipsis to the parameter before it.
            if (text.ends_with(", ..."))
                parts.parameters.insert(parts.parameters.end(), {readable(text.substr(0, text.size() - 5)), "..."});
            else
                parts.parameters.push_back(readable(text));
            break;
        default: break;
        }
    }
}

Parts partsOf(const CXCompletionResult& result)
{
    Parts parts;
    readParts(result.CompletionString, parts);
    return parts;
}

Completion::Kind kindOf(CXCursorKind kind)
{
    switch (kind) {
    case CXCursor_FieldDecl: return Completion::Kind::Field;
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
    case CXCursor_EnumConstantDecl: return Completion::Kind::Variable;
    case CXCursor_FunctionDecl: return Completion::Kind::Function;
    case CXCursor_MacroDefinition: return Completion::Kind::Macro;
    case CXCursor_NotImplemented: return Completion::Kind::Keyword;
    default: return Completion::Kind::Type;
    }
}

std::span<const CXCompletionResult> listOf(const CompletionResults& results)
{
    return results ? std::span(results->Results, results->NumResults) : std::span<CXCompletionResult>();
}

} // namespace

Candidates candidatesAt(ResidentUnit& unit, const CodeContext& context, std::size_t offset)
{
    const CompletionResults results = unit.completeAt(context, offset);
    Candidates candidates;
    for (const CXCompletionResult& result : listOf(results)) {
        const Parts parts = partsOf(result);
        const Completion::Kind kind = kindOf(result.CursorKind);
        const bool isClangs = parts.name.starts_with('_')
                           && (kind == Completion::Kind::Keyword || parts.name.starts_with("__"))
                           && kind >= Completion::Kind::Keyword;
        if (result.CursorKind == CXCursor_OverloadCandidate || !isIdentifier(parts.name) || isClangs)
            continue;
        std::string detail = kind == Completion::Kind::Keyword ? "" : parts.result;
        if (parts.isCalled && kind != Completion::Kind::Keyword)
            detail = trimmed(fmt::format("{} ({})", detail, fmt::join(parts.parameters, ", ")));
        candidates.items.push_back({parts.name, kind, std::move(detail)});
    }
    candidates.takesAnyName =
        results
        && (clang_codeCompleteGetContexts(results.get()) & (CXCompletionContext_AnyType | CXCompletionContext_AnyValue))
               != 0;
    return candidates;
}

std::vector<Overload> overloadsAt(ResidentUnit& unit, const CodeContext& context, TextSpan callee, std::size_t argument)
{
    const std::string name = context.program.file(context.file)->text.substr(callee.begin, callee.end - callee.begin);
    std::vector<Overload> overloads;
    const auto collect = [&](std::size_t offset) {
        const CompletionResults results = unit.completeAt(context, offset);
        for (const CXCompletionResult& result : listOf(results)) {
            if (result.CursorKind != CXCursor_OverloadCandidate && result.CursorKind != CXCursor_FunctionDecl
                && result.CursorKind != CXCursor_MacroDefinition)
                continue;
            const Parts parts = partsOf(result);
            if (parts.name == name && parts.isCalled && !contains(overloads, parts.overload()))
                overloads.push_back(parts.overload());
        }
        return !overloads.empty();
    };
    // An argument in error, or one too many, leaves no candidates; the opening bracket still has them all.
    const std::size_t first = context.program.file(context.file)->text.find('(', callee.end) + 1;
    if (!collect(argument) && (first == argument || !collect(first)))
        collect(callee.begin);
    return overloads;
}

} // namespace kiln::clang
