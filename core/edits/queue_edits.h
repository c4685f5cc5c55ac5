#pragma once

#include "core/edits/references.h"

namespace kiln {

/// Returns its name.
std::string addQueue(Workspace& workspace);
void setOutOfOrder(Workspace& workspace, const std::string& name, bool isOutOfOrder);
/// Its steps follow. An Error for the default queue, and for a name that is not to be had.
void renameQueue(Workspace& workspace, const std::string& name, const std::string& newName);

/// The steps that name it.
Uses usesOfQueue(const Workspace& workspace, const std::string& name);
/// Its steps go to the queue of the loop around them, or to the default one, which stays and only loses its settings.
void removeQueue(Workspace& workspace, const std::string& name);

} // namespace kiln
