#pragma once

#include "core/language/writes.h"
#include "core/model/repairs.h"

namespace kiln::clang {

/// Finds where a compiler with these bugs would compute wrong values, and the text that keeps it from doing so.
/// `functions` are all that the user's files define.
std::vector<Repair> findRepairs(const std::vector<CXCursor>& functions, const WriteFinder& writes,
                                const std::vector<CompilerBug>& bugs);

} // namespace kiln::clang
