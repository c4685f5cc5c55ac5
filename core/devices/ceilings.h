#pragma once

#include "core/devices/control.h"

#include <filesystem>

namespace kiln {

struct RememberedPeaks
{
    Peaks peaks;
    std::int64_t time = 0; ///< in seconds since 1970
};

/// Blocks for some seconds. `onProgress` may be null.
Peaks measurePeaks(const Target& target, const Control& control,
                   const std::function<void(const PeakProgress&)>& onProgress = {});

/// Stores the peaks in the user's data folder, under the device's full name and its driver's version.
void rememberPeaks(const DeviceInfo& device, const Peaks& peaks);
/// Returns nothing if the peaks were never measured, or if their file is damaged.
std::optional<RememberedPeaks> recallPeaks(const std::string& device, const std::string& driverVersion);

} // namespace kiln
