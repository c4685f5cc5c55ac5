#pragma once

#include "core/edits/step_paths.h"

// Changes to the list of steps. Those that return a path give that of the step to go on with. One that is refused
// leaves the workspace as it was.

namespace kiln {

/// Where a new step goes: after this one, into it if it is an empty loop, or at the end if there is no such step.
StepPath gapAfter(const Workspace& workspace, const StepPath& path);
/// One line up or down, which leads into and out of loops; empty at the ends of the list.
StepPath gapAbove(const Workspace& workspace, const StepPath& path);
StepPath gapBelow(const Workspace& workspace, const StepPath& path);

StepPath insertStep(Workspace& workspace, const StepPath& gap, Step step);
/// The gap is counted with the step still in its old place.
StepPath moveStep(Workspace& workspace, const StepPath& path, StepPath gap);
StepPath wrapInLoop(Workspace& workspace, const StepPath& path);
/// The copy has ids and user events of its own, and its waits among them follow.
StepPath duplicateStep(Workspace& workspace, const StepPath& path);
/// Waits for what is removed go with it.
StepPath removeStep(Workspace& workspace, const StepPath& path);
void removeSteps(Workspace& workspace, const std::function<bool(const Step&)>& isGone);

/// An empty loop, whose counter hides no other name.
RepeatSpec newLoop(const Workspace& workspace);
/// A name that no step has or waits for: "go", then "go_2".
std::string freeEventName(const Workspace& workspace, std::string_view wish);

/// Waits for the old name follow to the new one, or go if an id is taken away.
void setStepId(Workspace& workspace, const StepPath& path, const std::string& id);
void setSignalledEvent(Workspace& workspace, const StepPath& path, const std::string& event);

/// A name for a step's `after`.
struct Awaitable
{
    std::string name;
    StepPath path;
    bool isUserEvent = false;
    bool isInTime = true; ///< false if it is queued too late to be waited for
};

std::vector<Awaitable> awaitablesFor(const Workspace& workspace, const StepPath& path);

} // namespace kiln
