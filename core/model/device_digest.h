#pragma once

#include "core/model/device.h"

#include <algorithm>
#include <span>

// Devices' many properties, boiled down for people.

namespace kiln {

struct KeyFact
{
    std::string label, text;
};

/// What a kernel's author needs first.
std::vector<KeyFact> keyFactsOf(const DeviceInfo& device);

struct ComparedProperty
{
    std::string name, group, label;
    /// One for each device, and empty where that lacks the property. Of lists that differ, only the items that not all
    /// of them have.
    std::vector<std::string> cells;
    bool differs = false;
};

std::vector<ComparedProperty> compareKeyFacts(std::span<const DeviceInfo> devices);
/// Every property that any of them has.
std::vector<ComparedProperty> compareDevices(std::span<const DeviceInfo> devices);

/// With each group's entries together, and otherwise in their order.
template<typename Entry>
std::vector<Entry> grouped(std::vector<Entry> entries)
{
    for (auto first = entries.begin(); first != entries.end();)
        first = std::stable_partition(first, entries.end(),
                                      [group = first->group](const Entry& entry) { return entry.group == group; });
    return entries;
}

} // namespace kiln
