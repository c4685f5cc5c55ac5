#pragma once

#include "core/session/source_reader.h"

#include <functional>

namespace kiln {

bool hasRepairs(const BuildUnits& units);

/// Gives each unit the repairs of its reading, and tells whether there are any.
bool takeRepairs(BuildUnits& units, const std::vector<SourceReader::Answer>& readings);

/// Builds the units as they are, and once more with their repairs if they have any. The logs are the first build's, so
/// that messages have the user's own text and columns. A repair that fails is an error at its place.
DriverBuild buildRepaired(const BuildUnits& units, const std::function<DriverBuild(const BuildUnits&)>& build);

} // namespace kiln
