#pragma once

#include "core/tools/tuning/space.h"

namespace kiln {

/// A param with the values that a list or a range gives it.
TuneAxis axisOf(const Workspace& workspace, const std::string& name, const Value& values);

/// What the workspace's `tune` entry describes. An Error names the place at fault.
Space spaceOf(const Workspace& workspace);

} // namespace kiln
