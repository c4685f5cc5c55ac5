#pragma once

#include "app/plugin/oclgrind.h"

namespace kiln::plugin {

/// Oclgrind's search for uninitialised values mistakes index 11 in a vector shuffle for "any lane", and reads wild
/// memory for the index that does mean that. This rewrites the program's shuffles to do without both.
void repairShuffles(const oclgrind::Kernel& kernel);

} // namespace kiln::plugin
