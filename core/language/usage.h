#pragma once

#include "core/language/cursor.h"
#include "core/model/signature.h"

namespace kiln::clang {

/// Reads a kernel's body, and the functions that it calls, for what a guessed launch should look like.
KernelUsage usageOf(CXCursor kernel);

} // namespace kiln::clang
