#pragma once

#include "core/building/report.h"

namespace kiln {

/// Joins linked units into one, in which each part still sees only its own defines and its own sources' macros. Throws
/// if the units share a header that their defines would make them read differently.
BuildUnit asOneUnit(const BuildUnits& units);

} // namespace kiln
