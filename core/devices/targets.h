#pragma once

#include "core/devices/driver.h"

namespace kiln {

/// A device to run on.
struct Target
{
    std::shared_ptr<Driver> driver;
    DeviceInfo device;
};

std::vector<Target> targetsOf(const std::vector<DriverStatus>& drivers);

/// By its whole id.
std::optional<Target> findTarget(const std::vector<DriverStatus>& drivers, std::string_view id);

/// With its remembered ceilings, the image formats, and all else that takes a context. It blocks, and a failure becomes
/// a row.
DeviceInfo withAllProperties(const Target& target, const std::stop_token& stop = {});

/// Which devices to list. An empty part accepts all.
struct DeviceFilter
{
    std::vector<DeviceType> types{};
    std::string keywords{}; ///< with commas between them; any one will do
    std::vector<std::string> extensions{}; ///< or OpenCL C features, whole or by their last words; it must have all

    bool accepts(const DeviceInfo& device) const;
};

/// `selector` is comma-separated choices, tried in order: an id, a device type, or a keyword from a device's, vendor's
/// or platform's name. When it is empty: the first GPU, else the first real device.
Target chooseTarget(const std::vector<DriverStatus>& drivers, std::string_view selector);

/// Why there is no device to run on, and what to install.
std::string noDeviceAdvice(const std::vector<DriverStatus>& drivers);
/// Why this machine's drivers may have no Oclgrind among them, and what to do about it.
std::string noSimulatorAdvice();

} // namespace kiln
