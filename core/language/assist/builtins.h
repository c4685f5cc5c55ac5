#pragma once

#include "core/model/code.h"

namespace kiln::clang {

/// The built-in functions of a dialect, each once, and OpenCL's keywords.
///
/// clang declares a built-in only when a source names it, which keeps parsing fast but leaves nothing to complete.
/// This list comes from opencl-c.h instead, which takes a fifth of a second.
std::vector<Completion> readBuiltins(std::vector<std::string> arguments);

} // namespace kiln::clang
