#include "core/translator/skipped_code.h"

#include "core/model/text.h"

#include <utility>

namespace kiln::cuda {
namespace {

SkippedCode summary(SourceLocation end, const std::vector<std::string_view>& words)
{
    SkippedCode code{end};
    const auto at = [&](std::size_t i) { return i < words.size() ? words[i] : std::string_view(); };
    int depth = 0;
    bool opensScope = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view word = words[i];
        // The tree has no explicit instantiation of a function, and the outline only the inside of a namespace.
        if (word == "template" && at(i + 1) != "<") {
            while (i < words.size() && words[i] != ";")
                ++i;
            continue;
        }
        if ((word == "namespace" && at(i - 1) != "using") || (word == "extern" && at(i + 2) == "{"))
            opensScope = true;
        if (opensScope) {
            opensScope = word != "{" && word != ";";
            continue;
        }
        code.mayHoldKernel = code.mayHoldKernel || (word == "global" && at(i - 3) == "__attribute__");
        depth = std::max(0, depth + (word == "(" || word == "{" ? 1 : word == ")" || word == "}" ? -1 : 0));
        // What comes before a name, a star or an ampersand is the type of a declaration, and not its name.
        const std::string_view next = at(i + 1);
        if (depth == 0 && word == "operator")
            code.names.insert(fmt::format("{}{}", word, next));
        else if (depth == 0 && isIdentifier(word) && word != "__attribute__" && !isIdentifier(next)
                 && !contains(std::array{"*", "&", "&&", "::", ">", ">>"}, next))
            code.names.emplace(word);
    }
    return code;
}

} // namespace

std::vector<SkippedCode> findSkippedCode(const Outline& outline)
{
    std::vector<SourceRange> covered;
    for (const Decl* declaration : outline.declarations)
        covered.push_back(outline.rangeOf(declaration->getSourceRange()));
    std::ranges::sort(covered, std::less<>(), &SourceRange::getBegin);
    std::vector<SkippedCode> found;
    std::vector<std::string_view> words;
    SourceLocation resume, end;
    const auto finish = [&] {
        if (!words.empty())
            found.push_back(summary(end, std::exchange(words, {})));
    };
    auto next = covered.begin();
    for (const auto& [location, word] : outline.words) {
        for (; next != covered.end() && next->getBegin() <= location; ++next) {
            resume = std::max(resume, next->getEnd());
            finish();
        }
        if (resume < location) {
            words.push_back(word);
            end = location;
        }
    }
    finish();
    return found;
}

} // namespace kiln::cuda
