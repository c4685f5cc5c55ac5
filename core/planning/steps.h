#pragma once

#include "core/model/plan.h"
#include "core/model/workspace.h"

namespace kiln {

/// Gives a plan with its steps, queues and labels, and with blank buffers. These need no signatures, so a run that is
/// too long or that would wait for ever is refused before anything is built.
Plan planSteps(const Workspace& workspace, const Scope& scope);

} // namespace kiln
