#pragma once

#include "core/engine/device_state.h"
#include "core/model/peaks.h"

#include <functional>

namespace kiln {

/// Measures a device's ceilings in a few seconds. A kernel whose results are wrong is an Error, and gives no figure.
Peaks measurePeaks(DeviceState& device, const std::function<void(const PeakProgress&)>& onProgress);

} // namespace kiln
