#pragma once

#include "app/cli/answer.h"
#include "app/cli/json_parts.h"

namespace kiln::cli {

// These add their fields also where the command did not come far enough to fill them.
void putSearch(Json& object, const Search& search);
void putSweep(Json& object, const Sweep& sweep);

} // namespace kiln::cli
