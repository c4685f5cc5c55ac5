#pragma once

#include "core/session/driver.h"

namespace kiln {

/// A device to run on.
struct Target
{
    std::shared_ptr<Driver> driver;
    DeviceInfo device;
};

std::vector<Target> targetsOf(const std::vector<DriverStatus>& drivers);

/// `selector` is comma-separated choices, tried in order: an id, a device type, or a keyword from a device's, vendor's
/// or platform's name. When it is empty: the first GPU, else the first real device.
Target chooseTarget(const std::vector<DriverStatus>& drivers, std::string_view selector);

/// Why there is no device to run on, and what to install.
std::string noDeviceAdvice(const std::vector<DriverStatus>& drivers);

} // namespace kiln
