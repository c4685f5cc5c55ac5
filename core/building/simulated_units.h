#pragma once

#include "core/building/report.h"

namespace kiln {

/// The units with their device's macros in front of their defines, so that another driver takes the same branches.
BuildUnits withDevicesMacros(BuildUnits units);

/// Throws if the macros of `other` give a kernel different parameters than the macros of its own device do, since
/// `other` would then misread the plan's arguments.
void requireSameSignatures(const BuildUnits& units, const DeviceInfo& own, const Target& other, const Control& control);

/// Joins linked units into one, in which each part still sees only its own defines and its own sources' macros. Throws
/// if the units share a header that their defines would make them read differently.
BuildUnit asOneUnit(const BuildUnits& units);

} // namespace kiln
