#pragma once

#include "core/model/diagnostic.h"
#include "core/model/expression.h"
#include "core/sources/job.h"

namespace kiln {

/// Moves a compiler's messages about templates to their places in the text as it is written.
void placeInTemplates(std::vector<Diagnostic>& diagnostics, const Job& job, const Scope& scope);

} // namespace kiln
