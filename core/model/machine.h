#pragma once

#include "core/model/device.h"

// Where devices come from: machines, their drivers, and partitions.

namespace kiln {

/// A machine whose kiln-worker is started through ssh. With no name, it is this one.
struct Host
{
    std::string name; ///< as ssh takes it: "gpu", "me@gpu" or "ssh://me@gpu:2222"
    std::string worker{}; ///< the worker's path on the host; searched for if empty

    bool isRemote() const { return !name.empty(); }
    bool operator==(const Host&) const = default;
};

/// An OpenCL driver's library, as found on a machine.
struct DriverInfo
{
    static constexpr std::string_view added = "added by you";

    std::string library;
    std::string origin; ///< the .icd file or variable that names it, or `added`; empty for one that is not registered
    std::vector<std::string> environment{}; ///< NAME=VALUE, for its worker alone

    bool operator==(const DriverInfo&) const = default;
};

/// A graphics card on the PCI bus, whether or not OpenCL knows of it.
struct Card
{
    std::string address;
    std::uint32_t vendor = 0;
    std::string module; ///< the Linux driver that is bound to it, if any
};

/// Everything that affects which devices a machine shows.
struct Survey
{
    std::vector<DriverInfo> drivers;
    std::vector<Card> cards;
    std::vector<std::string> deniedFiles; ///< GPUs' device files that the user may not open
    std::vector<std::string> variables; ///< NAME=VALUE, for those that hide drivers or devices
};

/// How to split a device into sub-devices.
struct Partition
{
    enum class Scheme { Equally, Counts, Affinity };

    Scheme scheme = Scheme::Equally;
    std::vector<std::uint32_t> values; ///< compute units; for Affinity, one position in affinityNames

    bool operator==(const Partition&) const = default;
};

/// In the order of OpenCL's bits.
constexpr std::array<std::string_view, 6> affinityNames{"numa", "l4", "l3", "l2", "l1", "next"};

/// "equally:4", "counts:2,6" or "affinity:numa"; anything else is an Error.
Partition parsePartition(std::string_view text);
std::string describe(const Partition& partition);
/// Throws if the device's properties rule the partition out, and says which partitions it supports.
void checkPartition(const Partition& partition, const DeviceInfo& device);

/// A live OpenCL object in a worker.
struct LiveObject
{
    std::string kind; ///< "Kernels"
    std::string name;
    std::vector<Property> properties;
};

} // namespace kiln
