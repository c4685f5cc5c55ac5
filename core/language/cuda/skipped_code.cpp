#include "core/language/cuda/skipped_code.h"

#include "core/model/text.h"

#include <span>
#include <utility>

namespace kiln::cuda {
namespace {

using Words = std::vector<std::string>;

std::size_t endOfDirective(std::string_view text, std::size_t at)
{
    do
        at = text.find('\n', at + 1);
    while (at != std::string_view::npos
           && trimmed(text.substr(text.rfind('\n', at - 1) + 1, at - text.rfind('\n', at - 1) - 1)).ends_with('\\'));
    return std::min(at, text.size());
}

class SkipFinder
{
public:
    SkipFinder(CXTranslationUnit unit, const Outline& outline)
        : m_unit(unit)
        , m_outline(outline)
    {
        for (const CXCursor macro : outline.macros)
            m_macros[nameOf(macro)] = macro;
    }

    void read(CXFile file, std::vector<SkippedCode>& found)
    {
        std::size_t size = 0;
        const char* start = clang_getFileContents(m_unit, file, &size);
        const std::string_view text(start, size);
        const std::vector<FileSpan> covered = coveredIn(file);
        auto next = covered.begin();
        std::size_t resume = 0;
        FileSpan span{file};
        Words words;
        const auto finish = [&] {
            if (!words.empty())
                found.push_back(summary(span, std::exchange(words, {})));
        };
        for (const Token& token : tokensIn(m_unit, clang_getRange(clang_getLocationForOffset(m_unit, file, 0),
                                                                  clang_getLocationForOffset(m_unit, file, size)))) {
            for (; next != covered.end() && next->begin <= token.begin; ++next) {
                resume = std::max(resume, next->end);
                if (text[next->begin] != '#')
                    finish();
            }
            if (token.begin >= resume && token.text == "#")
                resume = endOfDirective(text, token.begin);
            if (token.begin < resume)
                continue;
            span = {file, words.empty() ? token.begin : span.begin, token.end};
            std::set<std::string> expanding;
            expand(token.text, expanding, words);
        }
        finish();
    }

private:
    /// The declarations, and the branches that the preprocessor left out, in order.
    std::vector<FileSpan> coveredIn(CXFile file) const
    {
        std::vector<FileSpan> spans;
        std::ranges::transform(m_outline.declarations, std::back_inserter(spans), [](CXCursor c) { return spanOf(c); });
        CXSourceRangeList* skipped = clang_getSkippedRanges(m_unit, file);
        for (const CXSourceRange range : std::span(skipped->ranges, skipped->count))
            spans.push_back(spanOf(range));
        clang_disposeSourceRangeList(skipped);
        std::erase_if(spans, [&](const FileSpan& span) { return span.file != file; });
        std::ranges::sort(spans, {}, &FileSpan::begin);
        return spans;
    }

    /// A rough expansion: a macro's arguments follow its body, in their brackets.
    void expand(const std::string& word, std::set<std::string>& expanded, Words& words) const
    {
        const auto macro = m_macros.find(word);
        if (macro == m_macros.end() || isInPrelude(macro->second) || !expanded.insert(word).second)
            return words.push_back(word);
        const std::vector<Token> tokens = tokensOf(macro->second);
        for (const Token& token : std::span(tokens).subspan(tokens.empty() ? 0 : 1))
            expand(token.text, expanded, words);
        if (clang_Cursor_isMacroFunctionLike(macro->second))
            words.emplace_back(argumentsFollow);
    }

    static SkippedCode summary(const FileSpan& span, const Words& words)
    {
        SkippedCode code{span};
        const auto at = [&](std::size_t i) { return i < words.size() ? words[i] : std::string(); };
        int depth = 0;
        bool opensScope = false;
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::string& word = words[i];
            // libclang shows no explicit instantiation of a function, and no more than the inside of a namespace.
            if (word == "template" && at(i + 1) != "<") {
                while (i < words.size() && words[i] != ";")
                    ++i;
                continue;
            }
            if ((word == "namespace" && at(i - 1) != "using") || (word.starts_with('"') && at(i + 1) == "{"))
                opensScope = true;
            if (opensScope) {
                opensScope = word != "{" && word != ";";
                continue;
            }
            // Pasted names are not known.
            code.mayHoldKernel = code.mayHoldKernel || word == "__global__" || (word == "##" && depth == 0);
            if (word == argumentsFollow && depth == 0) {
                for (std::size_t j = i + 1; j < words.size() && words[j] != ")"; ++j)
                    code.names.insert(words[j]);
            }
            depth = std::max(0, depth + (word == "(" || word == "{" ? 1 : word == ")" || word == "}" ? -1 : 0));
            // What comes before a name, a star or an ampersand is the type of a declaration, and not its name.
            const std::string after = at(i + 1);
            if (depth == 0 && word == "operator")
                code.names.insert(word + after);
            else if (depth == 0 && isIdentifier(word) && !isIdentifier(after)
                     && !contains(std::array{"*", "&", "&&", "::", ">", ">>"}, std::string_view(after)))
                code.names.insert(word);
        }
        return code;
    }

    static constexpr std::string_view argumentsFollow = "@";

    CXTranslationUnit m_unit;
    const Outline& m_outline;
    std::map<std::string, CXCursor> m_macros;
};

} // namespace

std::vector<SkippedCode> findSkippedCode(CXTranslationUnit unit, const Outline& outline)
{
    std::vector<SkippedCode> found;
    SkipFinder finder(unit, outline);
    for (const std::string& path : outline.files)
        finder.read(clang_getFile(unit, path.c_str()), found);
    return found;
}

} // namespace kiln::cuda
