#include "core/model/machine.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <charconv>
#include <numeric>

namespace kiln {
namespace {

using Scheme = Partition::Scheme;

constexpr std::array<std::string_view, 3> schemeNames{"equally", "counts", "affinity"};

} // namespace

Partition parsePartition(std::string_view text)
{
    const std::vector<std::string> parts = split(lowerCase(text), ':');
    const auto position = [](const auto& names, std::string_view name) {
        return static_cast<std::uint32_t>(std::ranges::find(names, trimmed(name)) - names.begin());
    };
    Partition partition{static_cast<Scheme>(parts.size() == 2 ? position(schemeNames, parts[0]) : schemeNames.size())};
    bool isValid = partition.scheme <= Scheme::Affinity;
    for (const std::string& part : isValid ? split(parts[1], ',') : std::vector<std::string>()) {
        const std::string_view word = trimmed(part);
        std::uint32_t& value = partition.values.emplace_back();
        if (partition.scheme == Scheme::Affinity)
            isValid &= (value = position(affinityNames, word)) < affinityNames.size();
        else
            isValid &= std::from_chars(word.begin(), word.end(), value).ptr == word.end() && value > 0;
    }
    if (!isValid || partition.values.empty() || (partition.scheme != Scheme::Counts && partition.values.size() > 1))
        refuse("{} is no partition. Write equally:UNITS, counts:UNITS,UNITS,… or affinity:{}.", inQuotes(text),
               fmt::join(affinityNames, "|"));
    return partition;
}

std::string describe(const Partition& partition)
{
    const std::string_view scheme = schemeNames.at(static_cast<std::size_t>(partition.scheme));
    return partition.scheme == Scheme::Affinity ? fmt::format("{}:{}", scheme, affinityNames.at(partition.values.at(0)))
                                                : fmt::format("{}:{}", scheme, fmt::join(partition.values, ","));
}

void checkPartition(const Partition& partition, const DeviceInfo& device)
{
    const std::uint64_t most = device.number("CL_DEVICE_PARTITION_MAX_SUB_DEVICES");
    const std::string schemes = device.text("CL_DEVICE_PARTITION_PROPERTIES");
    if (most < 2 || device.parent)
        refuse("{} cannot be partitioned.", device.name);
    if (schemes.find(schemeNames.at(static_cast<std::size_t>(partition.scheme))) == std::string::npos)
        refuse("{} can only be partitioned: {}.", device.name, schemes);
    if (partition.scheme == Scheme::Affinity) {
        const std::string domains = device.text("CL_DEVICE_PARTITION_AFFINITY_DOMAIN");
        if (domains.find(affinityNames.at(partition.values.at(0))) == std::string::npos)
            refuse("The affinity domains of {} are: {}.", device.name, domains);
        return;
    }
    const std::uint64_t units = device.number("CL_DEVICE_MAX_COMPUTE_UNITS");
    if (const auto wanted = std::reduce(partition.values.begin(), partition.values.end(), std::uint64_t{0});
        wanted > units)
        refuse("That takes {}, and {} has {}.", plural(wanted, "compute unit"), device.name, units);
    if (partition.values.size() > most)
        refuse("{} has at most {}.", device.name, plural(most, "sub-device"));
}

} // namespace kiln
