#pragma once

#include "core/model/diagnostic.h"

#include <filesystem>
#include <vector>

namespace kiln {

/// Whether the file's name ends in .ll or .bc.
bool isLlvmIr(const std::filesystem::path& path);

/// Turns LLVM IR, as text or as bitcode, into SPIR-V. What the tools refuse is an Error with Status::BuildError, and a
/// mistake in the text is among the `diagnostics` too.
std::string spirvFromIr(const std::filesystem::path& path, std::string code, std::vector<Diagnostic>& diagnostics);

} // namespace kiln
