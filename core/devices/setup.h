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

    /// These functions replace an entry with the same name or library, and throw if the new entry is invalid.
    void add(Host host);
    void add(AddedDriver driver);
    /// Also removes the host's drivers and partitions.
    void removeHost(const std::string& name);

    bool operator==(const DeviceSetup&) const = default;
};

std::filesystem::path setupPath();
/// Returns an empty setup if there is no file. A damaged or newer file is an Error, so that it is not overwritten.
DeviceSetup loadSetup();
void saveSetup(const DeviceSetup& setup);

} // namespace kiln
