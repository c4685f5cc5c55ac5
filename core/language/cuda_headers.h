#pragma once

#include "core/language/cursor.h"
#include "core/model/program.h"

// A CUDA source is read with the machine's own C and C++ headers. Kiln's prelude stands in for the toolkit's.

namespace kiln::cuda {

std::vector<std::string> clangArguments(const ProgramSource& program);
/// The prelude, and the toolkit's headers that it stands in for.
std::vector<CXUnsavedFile> builtinHeaders();

/// Whether a header of this name belongs to the toolkit or to a well-known host library. Device code cannot depend on
/// one of those without naming something in it, so a source can be read without them.
bool mayBeMissing(std::string_view header);

/// Whether a type's spelling or a message names one of CUDA's 16-bit floats, which are declared but not translated.
bool mentionsHalf(std::string_view text);
std::string halfRefusal(std::string_view what);
constexpr std::string_view halfInstance = "This template's instance for __half or __nv_bfloat16";

} // namespace kiln::cuda
