#pragma once

#include "core/language/cursor.h"

namespace kiln::clang {

/// Whether its function may change a struct parameter, or what a pointer parameter points to. Only a use that is
/// plainly a read counts as none, so the answer errs towards yes.
bool mayBeWritten(CXCursor parameter);

} // namespace kiln::clang
