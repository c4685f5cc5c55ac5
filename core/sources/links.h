#pragma once

#include "core/model/workspace.h"

namespace kiln {

/// Returns the program, then each program that it links directly or indirectly, once. An Error names the faulty "link".
std::vector<const ProgramSpec*> linkedPrograms(const Workspace& workspace, const ProgramSpec& program);

/// Whether a program is only there to be linked: another links it, and no launch names it. It may then use what only
/// the other defines, so it is not built alone, and its kernels count as the other's.
bool isLibrary(const Workspace& workspace, const ProgramSpec& program);

} // namespace kiln
