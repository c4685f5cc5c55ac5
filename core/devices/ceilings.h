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

/// In the user's data folder, by the device's full name and its driver's version.
void rememberPeaks(const DeviceInfo& device, const Peaks& peaks);
/// Nothing if they were never measured, or their file is damaged.
std::optional<RememberedPeaks> recallPeaks(const std::string& device, const std::string& driverVersion);

} // namespace kiln
