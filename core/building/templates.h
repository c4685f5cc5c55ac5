#pragma once

#include "core/model/diagnostic.h"
#include "core/model/expression.h"
#include "core/sources/job.h"

namespace kiln {

/// Maps the positions of a compiler's messages from the expanded templates back to the text that the user wrote.
void placeInTemplates(std::vector<Diagnostic>& diagnostics, const Job& job, const Scope& scope);

} // namespace kiln
