#pragma once

#include "core/model/device.h"

#include <span>

// How a kind of processor serves the accesses of work-items that run in step. docs/profile.md gives the sources.

namespace kiln {

struct Architecture
{
    std::string name; ///< "nvidia", "amd", "intel" or "cpu"
    std::string title; ///< "an NVIDIA GPU"
    std::uint32_t warpWidth = 32;
    std::uint32_t sectorBytes = 32; ///< the unit in which global memory is fetched
    std::uint32_t banks = 32, bankBytes = 4; ///< no banks on a CPU, whose local memory is ordinary memory
    bool pairsLanes = false; ///< neighbouring lanes that load one wide value count as one lane

    bool isCpu() const { return banks == 0; }
    std::string_view sectorName() const { return name == "nvidia" ? "sector" : "cache line"; }
    bool operator==(const Architecture&) const = default;
};

constexpr std::array<std::string_view, 3> gpuArchitectureNames{"nvidia", "amd", "intel"};

/// The device's own if `name` is empty.
Architecture architectureFor(const DeviceInfo& device, std::string_view name);
bool isArchitectureOf(const DeviceInfo& device, const Architecture& architecture);

/// Stands for the offset of a lane that takes no part.
constexpr std::int64_t idleLane = -1;

/// What one access by a warp takes, in sectors or in passes, and the least that its data could take.
struct AccessCost
{
    std::uint64_t actual = 0, fewest = 0;
};

/// `offsets` has a byte offset for each lane. Each accesses `bytes` there, in instructions of `pieceBytes`.
AccessCost sectorsOf(std::span<const std::int64_t> offsets, std::uint32_t bytes, std::uint32_t pieceBytes,
                     const Architecture& architecture);
AccessCost passesOf(std::span<const std::int64_t> offsets, std::uint32_t bytes, std::uint32_t pieceBytes, bool isLoad,
                    const Architecture& architecture);

} // namespace kiln
