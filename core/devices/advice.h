#pragma once

#include "core/devices/driver.h"

// These functions explain why a device is missing, and what to do about it.

namespace kiln {

struct DriverVerdict
{
    enum class State { Loading, Loaded, NoDevices, Absent, Failed, Crashed, Hung };

    State state = State::Loading;
    std::string detail, fix;

    std::string_view stateName() const; ///< "no devices"
    bool isFault() const { return state >= State::Failed; }
};

DriverVerdict judge(const DriverStatus& status);

/// Where a driver was found, as a phrase.
std::string originOf(const DriverInfo& driver);

/// Advice on the whole machine: cards without a device, permissions, and environment variables that hide devices.
std::vector<std::string> adviceFor(const Survey& survey, const std::vector<DriverStatus>& drivers);

} // namespace kiln
