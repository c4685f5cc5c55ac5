#pragma once

#include "core/model/workspace.h"

// Finding launches among the steps, and finding steps again after an edit.

namespace kiln {

/// Empty if there is no such launch.
StepPath pathOfLaunch(const Workspace& workspace, std::size_t number);
std::optional<std::size_t> launchNumberOf(const Workspace& workspace, const StepPath& path);

/// Where a step is after any change, an undo included; empty if it has gone. Steps have no identity, so this goes by
/// what they say.
StepPath followStep(const Workspace& before, const Workspace& after, const StepPath& path);
/// Empty unless the change has added to the steps.
StepPath firstNewStep(const Workspace& before, const Workspace& after);

} // namespace kiln
