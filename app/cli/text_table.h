#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace kiln::cli {

using Table = std::vector<std::vector<std::string>>;

/// `alignments` has an l or an r for each column. A table with only its heading is left out.
void printTable(std::ostream& out, const Table& table, std::string_view alignments);

} // namespace kiln::cli
