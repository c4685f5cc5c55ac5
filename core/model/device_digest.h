#pragma once

#include "core/model/device.h"

#include <algorithm>
#include <span>

// These functions summarise and compare devices' properties for people to read.

namespace kiln {

struct KeyFact
{
    std::string label, text;
};

/// The properties that a kernel's author needs first.
std::vector<KeyFact> keyFactsOf(const DeviceInfo& device);

struct ComparedProperty
{
    std::string name, group, label;
    /// One cell for each device, empty if the device lacks the property. For lists that differ, a cell has only the
    /// items that not all devices share.
    std::vector<std::string> cells;
    bool differs = false;
};

std::vector<ComparedProperty> compareKeyFacts(std::span<const DeviceInfo> devices);
/// Returns a row for every property that any of the devices has.
std::vector<ComparedProperty> compareDevices(std::span<const DeviceInfo> devices);

/// Reorders the entries so that each group's are together, and otherwise keeps their order.
template<typename Entry>
std::vector<Entry> grouped(std::vector<Entry> entries)
{
    for (auto first = entries.begin(); first != entries.end();)
        first = std::stable_partition(first, entries.end(),
                                      [group = first->group](const Entry& entry) { return entry.group == group; });
    return entries;
}

} // namespace kiln
