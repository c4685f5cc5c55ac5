#pragma once

#include "core/formats/conditions.h"
#include "core/model/program.h"

namespace kiln {

/// Takes out of `program.files` the headers that no driver would include, and fills in `withheld` and `passedFolders`.
/// A branch that depends on a driver's macro counts as taken, so the rest also builds on other devices.
///
/// `needed` are headers that stay in any case, as a compiler spelled their paths.
void dropUnusedHeaders(ProgramSource& program, const std::vector<std::string>& needed, Macros macros = Macros());

} // namespace kiln
