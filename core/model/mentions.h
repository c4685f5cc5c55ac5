#pragma once

#include "core/model/workspace.h"

#include <set>

namespace kiln {

/// Every name that the workspace's formulas, arguments, checks and program settings refer to.
std::set<std::string> namesMentionedIn(const Workspace& workspace);

} // namespace kiln
