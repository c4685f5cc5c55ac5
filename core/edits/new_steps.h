#pragma once

#include "core/edits/references.h"
#include "core/edits/step_paths.h"

// Steps that run as they are added.

namespace kiln {

/// An empty launch of each kernel.
std::vector<LaunchSpec> kernelChoices(const Programs& programs);

bool needsBuffer(const Step& step);

/// Fills in a step of which only the kind, or the kernel, is given, and puts it in the gap. A launch is guessed. The
/// others take the buffers of the launch before them; a swap or a copy that finds no second one of that type and shape
/// makes it.
StepPath addStep(Workspace& workspace, const Programs& programs, const StepPath& gap, Step step);

} // namespace kiln
