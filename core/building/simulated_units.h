#pragma once

#include "core/building/report.h"

namespace kiln {

/// The units with their device's macros in front of their defines, so that another driver takes the same branches.
BuildUnits withDevicesMacros(BuildUnits units);

/// Refuses units whose kernels get other parameters from the macros of `other` than from those of their own device,
/// since a plan's arguments would then be misread there.
void requireSameSignatures(const BuildUnits& units, const DeviceInfo& own, const Target& other, const Control& control);

/// Linked units as one, in which each still sees only its own defines and the macros of its own sources. This refuses
/// units that share a header which their defines would make them read differently.
BuildUnit asOneUnit(const BuildUnits& units);

} // namespace kiln
