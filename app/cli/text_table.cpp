#include "app/cli/text_table.h"

#include <algorithm>
#include <ostream>

namespace kiln::cli {
namespace {

std::size_t widthOf(std::string_view text)
{
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

} // namespace

void printTable(std::ostream& out, const Table& table, std::string_view alignments)
{
    if (table.size() < 2)
        return;
    std::vector<std::size_t> widths(alignments.size());
    for (const auto& row : table) {
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], widthOf(row[i]));
    }
    for (const auto& row : table) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - widthOf(row[i]), ' ');
            line += (alignments[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
        }
        out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    }
    out << '\n';
}

} // namespace kiln::cli
