#include "core/language/assist/analysis.h"

#include "core/language/layout.h"

#include <fmt/format.h>

#include <filesystem>

namespace kiln::clang {
namespace {

constexpr std::size_t mostMarks = 200;

/// The diagnostic's range around its position, if that is short enough to underline.
TextSpan spanOf(CXDiagnostic diagnostic, Position at, std::string_view text)
{
    for (unsigned i = 0; i < clang_getDiagnosticNumRanges(diagnostic); ++i) {
        const CXSourceRange range = clang_getDiagnosticRange(diagnostic, i);
        const Position begin = positionOf(clang_getRangeStart(range));
        const Position end = positionOf(clang_getRangeEnd(range));
        if (begin.file == at.file && end.file == at.file && begin.offset <= at.offset && at.offset < end.offset
            && text.find_first_of("\r\n", begin.offset) >= end.offset)
            return {begin.offset, end.offset};
    }
    return {at.offset, at.offset};
}

std::vector<CodeMark> marksOf(const ResidentUnit& unit)
{
    std::vector<CodeMark> marks;
    const CXFile edited = unit.file();
    std::optional<std::vector<std::pair<CXFile, std::size_t>>> headers;
    // Asking the unit for each diagnostic by number is quadratic once some are notes.
    const CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit.get());
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all) && marks.size() < mostMarks; ++i) {
        const CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        const CXDiagnosticSeverity level = clang_getDiagnosticSeverity(diagnostic);
        if (level < CXDiagnostic_Warning)
            continue;
        const Severity severity = level == CXDiagnostic_Warning ? Severity::Warning : Severity::Error;
        const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        const Position at = positionOf(location);
        const std::string message = readable(take(clang_getDiagnosticSpelling(diagnostic)));
        if (at.file == edited) {
            marks.push_back({severity, spanOf(diagnostic, at, unit.text()), message});
        } else if (severity == Severity::Error) {
            if (!headers)
                headers = unit.headers();
            const auto header = std::ranges::find(*headers, at.file, &std::pair<CXFile, std::size_t>::first);
            if (header == headers->end())
                continue;
            const Place place = placeOf(location);
            const std::string name = std::filesystem::path(place.file).filename();
            const std::size_t end =
                std::min(unit.text().find_first_of("\">\r\n", header->second + 1), unit.text().size() - 1);
            marks.push_back({severity, {header->second, end + 1}, fmt::format("{}:{}: {}", name, place.line, message)});
            headers->erase(header); // its first error says enough
        }
    }
    return marks;
}

/// The start of the line after the directive at `offset`.
std::size_t afterDirective(std::string_view text, std::size_t offset)
{
    for (;;) {
        const std::size_t end = text.find_first_of("\r\n", offset);
        if (end == std::string_view::npos)
            return text.size();
        offset = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
        if (end == 0 || text[end - 1] != '\\')
            return offset;
    }
}

std::vector<TextSpan> inactiveLines(const ResidentUnit& unit)
{
    std::vector<TextSpan> spans;
    const std::string& text = unit.text();
    CXSourceRangeList* skipped = clang_getSkippedRanges(unit.get(), unit.file());
    for (const CXSourceRange range : std::span(skipped->ranges, skipped->count)) {
        // clang's range includes the directives at both ends, which are not inactive.
        const std::size_t begin = afterDirective(text, positionOf(clang_getRangeStart(range)).offset);
        const std::size_t last = positionOf(clang_getRangeEnd(range)).offset;
        const std::size_t end = last == 0 ? 0 : text.find_last_of("\r\n", last - 1) + 1;
        if (begin < end)
            spans.push_back({begin, end});
    }
    clang_disposeSourceRangeList(skipped);
    return spans;
}

std::vector<OutlineEntry> outlineOf(const ResidentUnit& unit)
{
    std::vector<OutlineEntry> outline;
    const CXFile edited = unit.file();
    for (const CXCursor cursor : childrenOf(clang_getTranslationUnitCursor(unit.get()))) {
        if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor))
            continue;
        const Position name = positionOf(clang_getCursorLocation(cursor));
        if (name.file != edited)
            continue;
        const CXSourceRange extent = clang_getCursorExtent(cursor);
        const TextSpan span{positionOf(clang_getRangeStart(extent)).offset,
                            positionOf(clang_getRangeEnd(extent)).offset};
        outline.push_back({nameOf(cursor),
                           isKernel(declarationOf(cursor))
                               || std::ranges::count(childrenOf(cursor), CXCursor_CUDAGlobalAttr, &CXCursor::kind) > 0,
                           span, name.offset});
    }
    return outline;
}

} // namespace

CodeAnalysis analysisOf(const ResidentUnit& unit)
{
    // A header that is parsed out of its context would show errors that the real program does not have.
    if (!unit.isReached())
        return {.outline = outlineOf(unit), .headers = includedFilesOf(unit.get(), unit.program())};
    return {marksOf(unit), inactiveLines(unit), outlineOf(unit), includedFilesOf(unit.get(), unit.program())};
}

} // namespace kiln::clang
