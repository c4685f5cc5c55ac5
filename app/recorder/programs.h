#pragma once

#include "app/recorder/hooks.h"

namespace kiln::recorder {

/// Null if the recorder did not see how it was made.
std::shared_ptr<const Program> programOf(cl_program handle);

/// Adds the headers that a source names, in any #if branch, as they are on disk now.
void addHeaders(Unit& unit);

} // namespace kiln::recorder
