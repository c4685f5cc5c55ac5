#pragma once

#include "core/model/machine.h"

#include <filesystem>
#include <map>

namespace kiln {

struct AddedDriver
{
    std::string host; ///< empty for this machine
    std::string library;
    std::vector<std::string> environment;

    bool operator==(const AddedDriver&) const = default;
};

/// What the user has added to the devices that Kiln finds by itself. The window and the command line share it.
struct DeviceSetup
{
    std::vector<Host> hosts;
    std::vector<AddedDriver> drivers;
    std::map<std::string, Partition> partitions; ///< by device id

    /// These replace an entry of the same name or library, and refuse a bad one.
    void add(Host host);
    void add(AddedDriver driver);
    /// With its drivers and partitions.
    void removeHost(const std::string& name);

    bool operator==(const DeviceSetup&) const = default;
};

std::filesystem::path setupPath();
/// Empty if there is no file. One that is damaged or newer is an Error, so that nobody writes over it.
DeviceSetup loadSetup();
void saveSetup(const DeviceSetup& setup);

} // namespace kiln
