#pragma once

#include "core/language/cursor.h"
#include "core/model/signature.h"

namespace kiln::clang {

/// Reads a kernel's body, and the functions that it calls, for what a guessed launch should look like.
KernelUsage usageOf(CXCursor kernel);

/// Notes the kind of number that the kernel reads from or writes to each of its images, through helpers too.
void findPixelTypes(CXCursor kernel, std::vector<Parameter>& parameters);

/// Notes the pointers that the kernel uses only as `p[i] = …`.
void findOnlyAssigned(CXCursor kernel, std::vector<Parameter>& parameters);

} // namespace kiln::clang
