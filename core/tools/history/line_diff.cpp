#include "core/tools/history/line_diff.h"

#include <dtl/dtl.hpp>

#include <utility>

namespace kiln {
namespace {

std::vector<std::string_view> linesOf(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

} // namespace

std::vector<DiffLine> diffLines(std::string_view before, std::string_view after)
{
    dtl::Diff<std::string_view> diff(linesOf(before), linesOf(after));
    diff.compose();
    std::vector<DiffLine> lines, added; // Added lines wait for the removed ones beside them.
    std::size_t oldNumber = 0, newNumber = 0;
    for (const auto& [text, edit] : diff.getSes().getSequence()) {
        oldNumber += edit.type != dtl::SES_ADD ? 1 : 0;
        newNumber += edit.type != dtl::SES_DELETE ? 1 : 0;
        if (edit.type == dtl::SES_DELETE) {
            lines.push_back({DiffLine::Kind::Removed, oldNumber, text});
        } else if (edit.type == dtl::SES_ADD) {
            added.push_back({DiffLine::Kind::Added, newNumber, text});
        } else {
            std::ranges::copy(std::exchange(added, {}), std::back_inserter(lines));
            lines.push_back({DiffLine::Kind::Same, newNumber, text});
        }
    }
    std::ranges::copy(added, std::back_inserter(lines));
    return lines;
}

} // namespace kiln
