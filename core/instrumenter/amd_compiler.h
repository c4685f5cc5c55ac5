#pragma once

#include "core/model/program.h"

namespace kiln {

/// Returns the program's assembly for an AMD GPU, with a line table. Throws an Error.
std::string compileForAmd(ProgramSource program, const std::string& processor);

} // namespace kiln
