#pragma once

#include "core/model/program.h"

// A CUDA source is read with the machine's own C and C++ headers. Kiln's headers stand in for the toolkit's.

namespace kiln::cuda {

constexpr std::string_view toolkitFolder = "/kiln/toolkit/";

/// `clangHeaders` is the folder of Clang's own headers.
std::vector<std::string> clangArguments(const ProgramSource& program, std::string_view clangHeaders);
const std::vector<SourceFile>& toolkitHeaders();

/// Whether a header of this name belongs to the toolkit or to a well-known host library. Device code cannot depend on
/// one of those without naming something in it, so a source can be read without them.
bool mayBeMissing(std::string_view header);

} // namespace kiln::cuda
