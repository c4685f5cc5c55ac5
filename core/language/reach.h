#pragma once

#include "core/language/cursor.h"
#include "core/model/signature.h"

namespace kiln::clang {

/// Fills in each pointer's `reach` from the kernel's subscripts, offsets and vload and vstore calls.
///
/// It is an estimate for sizing guessed buffers: conditions are ignored, so it may be too high, and an index that it
/// cannot follow is left out. For a __local pointer such an index is "?", which no launch can evaluate.
void estimateReach(CXCursor kernel, std::vector<Parameter>& parameters);

} // namespace kiln::clang
