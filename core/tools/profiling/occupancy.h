#pragma once

#include "core/model/architecture.h"

namespace kiln {

/// What one compute unit can hold at a time. docs/profile.md gives the sources.
struct UnitCapacity
{
    std::uint64_t warpWidth = 32;
    std::uint64_t warps = 0, groups = 0;
    std::uint64_t registers = 0; ///< for each lane of one of its four schedulers
    std::uint64_t localBytes = 0;
    std::uint64_t reservedBytes = 0; ///< of local memory, for each group
};

/// The device's own, or that of the GPU that stands for a foreign architecture. Absent if Kiln knows neither.
std::optional<UnitCapacity> capacityOf(const DeviceInfo& device, const Architecture& architecture);

struct Occupancy
{
    enum class Limit { None, GroupSize, Registers, LocalMemory };

    UnitCapacity capacity;
    std::uint64_t groupSize = 0, registers = 0, localBytes = 0; ///< of the kernel; no registers if they are not known
    std::uint64_t groups = 0, warps = 0; ///< that a unit holds
    Limit limit = Limit::None;

    double share() const { return static_cast<double>(warps) / static_cast<double>(capacity.warps); }
    /// "32 of 64 warps, limited by registers"
    std::string text() const;
};

constexpr std::array<std::string_view, 4> occupancyLimitNames{"none", "group_size", "registers", "local_memory"};

Occupancy occupancyOf(const UnitCapacity& capacity, std::uint64_t groupSize, std::uint64_t registers,
                      std::uint64_t localBytes);

} // namespace kiln
