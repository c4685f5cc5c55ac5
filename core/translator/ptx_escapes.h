#pragma once

#include <string>

namespace kiln::cuda {

/// Doubles the % before each register's name in inline PTX with operands. nvcc takes %laneid there, and Clang does not.
std::string withEscapedRegisters(std::string source);

} // namespace kiln::cuda
