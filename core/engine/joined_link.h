#pragma once

#include "core/engine/compilation.h"

namespace kiln {

/// Stands in for a link on a driver that cannot link, by building the units as one source. It fails, with the reason in
/// the link's log, if their options differ or a header that they share uses a macro that they define differently.
Compilation buildJoined(const cl::Context& context, const BuildUnits& units);

} // namespace kiln
