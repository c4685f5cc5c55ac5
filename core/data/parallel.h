#pragma once

#include <algorithm>
#include <cstdint>
#include <future>
#include <thread>
#include <vector>

namespace kiln {

inline std::uint64_t coreCount()
{
    static const std::uint64_t cores = std::max(1U, std::thread::hardware_concurrency());
    return cores;
}

/// Splits 0..total into one slice for each core, and calls `work(first, count)` on each. If several throw, the earliest
/// slice's error is rethrown. `itemBytes` is an item's cost in bytes read, since a small slice is not worth a thread.
template<typename Work>
void inParallel(std::uint64_t total, std::uint64_t itemBytes, const Work& work, std::uint64_t cores = coreCount())
{
    const std::uint64_t smallestSlice = (std::uint64_t{1} << 20) / std::max<std::uint64_t>(itemBytes, 1) + 1;
    const std::uint64_t slice = std::max(smallestSlice, (total + cores - 1) / cores);
    std::vector<std::future<void>> others;
    for (std::uint64_t first = slice; first < total; first += slice)
        others.push_back(std::async(std::launch::async, work, first, std::min(slice, total - first)));
    work(std::uint64_t{0}, std::min(slice, total));
    for (auto& other : others)
        other.get();
}

/// This overload is for items that each take some computation.
template<typename Work>
void inParallel(std::uint64_t total, const Work& work)
{
    inParallel(total, 32, work);
}

} // namespace kiln
