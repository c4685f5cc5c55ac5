#pragma once

#include "core/engine/device_state.h"
#include "core/model/machine.h"

namespace kiln {

/// All that is resident on a device, with what the last run left.
std::vector<LiveObject> liveObjectsOf(const DeviceState& state);

} // namespace kiln
