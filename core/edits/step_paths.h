#pragma once

#include "core/model/workspace.h"

// Finding steps among the loops, and finding them again after an edit.

namespace kiln {

/// {1, 0} for "steps[1].steps[0]". As a gap, it is where a step must be put to get this path.
using StepPath = std::vector<std::size_t>;

/// Of the step that a place such as "steps[1].steps[0].after" lies in; empty if it lies in none.
StepPath pathOfStep(std::string_view place);
std::string placeOfStep(const StepPath& path);
/// Whether `path` is `outer` or lies inside that loop.
bool isWithin(const StepPath& path, const StepPath& outer);

/// Null if there is none.
const Step* findStep(const Workspace& workspace, const StepPath& path);
/// An Error if there is none.
Step& stepIn(Workspace& workspace, const StepPath& path);
/// Null unless it is a loop.
const std::vector<Step>* stepsInside(const Step& step);

struct ListedStep
{
    const Step* step = nullptr;
    StepPath path;
    bool isDisabled = false; ///< itself, or a loop around it
};

/// Every step in the order of the file: a loop before its steps.
std::vector<ListedStep> listSteps(const Workspace& workspace);

/// Empty if there is no such launch.
StepPath pathOfLaunch(const Workspace& workspace, std::size_t number);
std::optional<std::size_t> launchNumberOf(const Workspace& workspace, const StepPath& path);

/// Where a step is after any change, an undo included; empty if it has gone. Steps have no identity, so this goes by
/// what they say.
StepPath followStep(const Workspace& before, const Workspace& after, const StepPath& path);
/// Empty unless the change has added to the steps.
StepPath firstNewStep(const Workspace& before, const Workspace& after);

} // namespace kiln
