#pragma once

#include "core/engine/device_state.h"
#include "core/model/machine.h"

namespace kiln {

/// Lists the OpenCL objects that are alive on a device, including those that the last run left.
std::vector<LiveObject> liveObjectsOf(const DeviceState& state);

} // namespace kiln
