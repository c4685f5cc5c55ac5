#pragma once

#include <stop_token>
#include <string>
#include <vector>

namespace kiln {

/// The program-scope variables that the code of a device binary may write. They are read from its LLVM IR, so the list
/// is empty for a binary that has none, and if llvm-dis is missing.
std::vector<std::string> writtenVariablesOf(std::string_view binary, const std::stop_token& stop);

} // namespace kiln
