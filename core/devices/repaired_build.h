#pragma once

#include "core/model/program.h"

#include <functional>

namespace kiln {

bool hasRepairs(const BuildUnits& units);

/// Builds the units as they are, and once more with their repairs if they have any. The logs are the first build's, so
/// that messages have the user's own text and columns. A repair that fails is an error at its place.
DriverBuild buildRepaired(const BuildUnits& units, const std::function<DriverBuild(const BuildUnits&)>& build);

} // namespace kiln
