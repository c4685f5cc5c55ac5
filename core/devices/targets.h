#pragma once

#include "core/devices/driver.h"

namespace kiln {

struct Target
{
    std::shared_ptr<Driver> driver;
    DeviceInfo device;
};

std::vector<Target> targetsOf(const std::vector<DriverStatus>& drivers);

/// `id` must be a device's full id.
std::optional<Target> findTarget(const std::vector<DriverStatus>& drivers, std::string_view id);

/// Returns the device's information with its stored ceilings, its image formats and all other properties that need a
/// context. It blocks, and a failed query is shown as a row.
DeviceInfo withAllProperties(const Target& target, const std::stop_token& stop = {});

/// Selects the devices to list. An empty field accepts every device.
struct DeviceFilter
{
    std::vector<DeviceType> types{};
    std::string keywords{}; ///< comma-separated; a device must match any one
    std::vector<std::string> extensions{}; ///< or OpenCL C features, in full or by their last words; all are required

    bool accepts(const DeviceInfo& device) const;
};

/// `selector` is comma-separated choices, tried in order: an id, a device type, or a keyword from a device's, vendor's
/// or platform's name. When it is empty: the first GPU, else the first real device.
Target chooseTarget(const std::vector<DriverStatus>& drivers, std::string_view selector);

/// Why there is no device to run on, and what to install.
std::string noDeviceAdvice(const std::vector<DriverStatus>& drivers);
/// Why this machine's drivers may have no Oclgrind among them, and what to do about it.

} // namespace kiln
