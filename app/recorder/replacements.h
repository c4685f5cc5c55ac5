#pragma once

#include "app/recorder/hooks.h"

namespace kiln::recorder {

/// Makes the kernel `name` of the `edited` source, to take the place of the application's `own`, whose program was made
/// from `original` if that is known. Null, with a note, if it does not build or does not take the same arguments.
cl_kernel makeReplacement(const Driver& driver, cl_kernel own, const Program* original, const std::string& name,
                          const Unit& edited);

} // namespace kiln::recorder
