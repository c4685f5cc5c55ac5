#include "core/tools/history/line_diff.h"

#include <algorithm>
#include <span>

namespace kiln {
namespace {

using Lines = std::span<const std::string_view>;

constexpr int mostChanges = 2000; ///< the search's memory grows with the square of this

std::vector<std::string_view> linesOf(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// Myers' greedy search. After `d` changes, `reach[d][i]` is how far into `a` a path gets that made `i` of them
/// removals, and so lies on the diagonal x - y = 2i - d.
std::vector<DiffLine::Kind> shortestEdit(Lines a, Lines b)
{
    const auto n = static_cast<int>(a.size()), m = static_cast<int>(b.size());
    std::vector<std::vector<int>> reach;
    const auto endsByAdding = [&](int d, int i) { return i == 0 || (i < d && reach[d - 1][i - 1] < reach[d - 1][i]); };
    const auto startOf = [&](int d, int i) {
        return d == 0 ? 0 : endsByAdding(d, i) ? reach[d - 1][i] : reach[d - 1][i - 1] + 1;
    };
    const auto traceBack = [&](int d, int i) {
        std::vector<DiffLine::Kind> edit;
        for (; d >= 0; --d) {
            edit.insert(edit.end(), reach[d][i] - startOf(d, i), DiffLine::Kind::Same);
            if (d > 0)
                edit.push_back(endsByAdding(d, i) ? DiffLine::Kind::Added : DiffLine::Kind::Removed);
            i -= d > 0 && edit.back() == DiffLine::Kind::Removed ? 1 : 0;
        }
        std::ranges::reverse(edit);
        return edit;
    };
    for (int d = 0; d <= mostChanges; ++d) {
        reach.emplace_back(d + 1);
        for (int i = 0; i <= d; ++i) {
            int x = startOf(d, i), y = x - (2 * i - d);
            for (; x < n && y < m && a[x] == b[y]; ++y)
                ++x;
            reach[d][i] = x;
            if (x == n && y == m)
                return traceBack(d, i);
        }
    }
    std::vector<DiffLine::Kind> edit(a.size(), DiffLine::Kind::Removed);
    edit.insert(edit.end(), b.size(), DiffLine::Kind::Added);
    return edit;
}

} // namespace

std::vector<DiffLine> diffLines(std::string_view before, std::string_view after)
{
    const std::vector<std::string_view> a = linesOf(before), b = linesOf(after);
    const auto head = std::ranges::mismatch(a, b).in1 - a.begin();
    const auto tail = std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head).first - a.rbegin();
    std::vector<DiffLine::Kind> edit =
        shortestEdit({a.begin() + head, a.end() - tail}, {b.begin() + head, b.end() - tail});
    for (auto start = edit.begin(); start != edit.end();) {
        const auto end = std::find(start, edit.end(), DiffLine::Kind::Same);
        std::sort(start, end);
        start = end == edit.end() ? end : end + 1;
    }
    edit.insert(edit.begin(), head, DiffLine::Kind::Same);
    edit.insert(edit.end(), tail, DiffLine::Kind::Same);

    std::vector<DiffLine> lines;
    lines.reserve(edit.size());
    std::size_t x = 0, y = 0;
    for (const DiffLine::Kind kind : edit) {
        x += kind != DiffLine::Kind::Added ? 1 : 0;
        y += kind != DiffLine::Kind::Removed ? 1 : 0;
        lines.push_back(kind == DiffLine::Kind::Removed ? DiffLine{kind, x, a[x - 1]} : DiffLine{kind, y, b[y - 1]});
    }
    return lines;
}

} // namespace kiln
