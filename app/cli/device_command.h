#pragma once

#include "app/cli/command.h"
#include "core/devices/advice.h"

namespace kiln::cli {

/// A command that uses the devices of this machine or of another.
class DeviceCommand : public Command
{
protected:
    enum class Need {
        OneDevice, ///< once the device of --device is there, no driver that hangs is waited for
        AllDevices,
    };

    /// Declares --device, unless the command has its own, and the flags for the time limit, the host and drivers.
    void declareDevice(Flags& flags, bool hasSelector = true);

    /// Fills m_drivers, with the user's added drivers and partitions. A machine without a device is an Error.
    void loadDevices(Need need);
    /// Loads the devices, and gives the one that the flags select.
    virtual Target chooseDevice(Need need);
    /// The drivers of this machine, even with --host.
    std::vector<DriverStatus> localDrivers() const;
    /// Has the time limit, and shows progress.
    Control control();

    std::string m_selector;
    double m_timeout = 60;
    std::vector<std::string> m_advice; ///< on missing devices
    std::vector<DriverStatus> m_drivers;

private:
    Host m_host;
    std::string m_driver, m_partition;
    std::vector<std::string> m_driverEnvironment;
};

} // namespace kiln::cli
