#pragma once

#include "core/edits/references.h"
#include "core/edits/step_paths.h"

namespace kiln {

/// Refuses a name that a param cannot be given. It may always keep its `own`.
void checkParamName(const Workspace& workspace, const std::string& name, const std::string& own = {});

/// Changes every formula and every ${NAME} in the workspace. A template's source is left as it is.
void renameParam(Workspace& workspace, const Programs& programs, const std::string& name, const std::string& newName);

Uses usesOfParam(const Workspace& workspace, const Programs& programs, const std::string& name);
/// Its value takes its place wherever it was used.
void removeParam(Workspace& workspace, const Programs& programs, const std::string& name);

/// Gives a loop's counter another name, which the formulas inside it follow, or none.
void renameCounter(Workspace& workspace, const Programs& programs, const StepPath& loop, const std::string& newName);

} // namespace kiln
