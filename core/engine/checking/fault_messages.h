#pragma once

#include "core/engine/checking/checked_launch.h"
#include "core/engine/checking/fault_log.h"

namespace kiln {

/// What a fault means to the user. The fault must be of a kind that isFinding().
Finding explainFault(const Fault& fault, const CheckedLaunch& launch);
inline bool isFinding(const Fault& fault)
{
    return fault.kind < Fault::Kind::Made;
}

/// Says what was not checked, for a fault of kind Gap or later.
std::string explainGap(const Fault& fault, const CheckedLaunch& launch);

/// The finding has the site that made the watched element's value, if one did, and then the site that stored it. It
/// has none if nothing was stored there.
Finding explainOrigin(std::span<const Fault> faults, const CheckedLaunch& launch);

} // namespace kiln
