#pragma once

#include "core/model/observations.h"

namespace kiln {

/// One execution of a block by one work-item.
struct Sample
{
    std::uint64_t warp = 0;
    std::uint32_t turn = 0, lane = 0;
    /// For each access that is sampled, its region above 48 bits of offset; all ones if it was out of bounds.
    const std::uint64_t* addresses = nullptr;
};

/// Fills in what the block's warps did, scaled from the samples to all its executions.
void analyseWarps(std::vector<Sample> samples, std::span<const Region> regions, const Architecture& architecture,
                  ObservedBlock& block);

} // namespace kiln
