#include "core/tools/profiling/occupancy.h"

#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln {
namespace {

constexpr std::uint64_t schedulers = 4, registerGranule = 8, localGranule = 128;

/// `capability` is 86 for compute capability 8.6.
std::optional<UnitCapacity> nvidiaCapacity(std::uint64_t capability)
{
    struct Row
    {
        std::uint64_t capability, warps, groups, localKibibytes;
    };
    constexpr std::array<Row, 16> rows{{{50, 64, 32, 64},
                                        {52, 64, 32, 96},
                                        {53, 64, 32, 64},
                                        {60, 64, 32, 64},
                                        {61, 64, 32, 96},
                                        {62, 64, 32, 64},
                                        {70, 64, 32, 96},
                                        {72, 64, 32, 96},
                                        {75, 32, 16, 64},
                                        {80, 64, 32, 164},
                                        {86, 48, 16, 100},
                                        {87, 48, 16, 164},
                                        {89, 48, 24, 100},
                                        {90, 64, 32, 228},
                                        {100, 64, 32, 228},
                                        {120, 48, 24, 100}}};
    const auto* row = std::ranges::find(rows, capability, &Row::capability);
    if (row == rows.end())
        return {};
    return UnitCapacity{32, row->warps, row->groups, 512, row->localKibibytes << 10, capability >= 80 ? 1024U : 0};
}

std::uint64_t roundUp(std::uint64_t number, std::uint64_t unit)
{
    return (number + unit - 1) / unit * unit;
}

} // namespace

std::optional<UnitCapacity> capacityOf(const DeviceInfo& device, const Architecture& architecture)
{
    constexpr std::uint64_t h100 = 90;
    constexpr UnitCapacity mi200{64, 32, 32, 512, 64 << 10};
    const bool isOwn = isArchitectureOf(device, architecture);
    if (architecture.name == "nvidia")
        return nvidiaCapacity(isOwn ? 10 * device.number("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV")
                                          + device.number("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV")
                                    : h100);
    return architecture.name == "amd" && !isOwn ? std::optional(mi200) : std::nullopt;
}

Occupancy occupancyOf(const UnitCapacity& capacity, std::uint64_t groupSize, std::uint64_t registers,
                      std::uint64_t localBytes)
{
    Occupancy occupancy{capacity, groupSize, registers, localBytes};
    const std::uint64_t warpsOfGroup = roundUp(groupSize, capacity.warpWidth) / capacity.warpWidth;
    occupancy.groups = std::min(capacity.warps / warpsOfGroup, capacity.groups);
    if (occupancy.groups * warpsOfGroup < capacity.warps)
        occupancy.limit = Occupancy::Limit::GroupSize;
    const auto limitTo = [&](std::uint64_t groups, Occupancy::Limit limit) {
        if (groups >= occupancy.groups)
            return;
        occupancy.groups = groups;
        occupancy.limit = limit;
    };
    if (registers > 0)
        limitTo(capacity.registers / roundUp(registers, registerGranule) * schedulers / warpsOfGroup,
                Occupancy::Limit::Registers);
    if (localBytes > 0)
        limitTo(capacity.localBytes / roundUp(localBytes + capacity.reservedBytes, localGranule),
                Occupancy::Limit::LocalMemory);
    occupancy.warps = occupancy.groups * warpsOfGroup;
    return occupancy;
}

std::string Occupancy::text() const
{
    constexpr std::array limits{"", ", limited by the local size", ", limited by registers",
                                ", limited by local memory"};
    return fmt::format("{} of {} warps{}", warps, capacity.warps, limits.at(static_cast<std::size_t>(limit)));
}

} // namespace kiln
