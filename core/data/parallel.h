#pragma once

#include <algorithm>
#include <cstdint>
#include <future>
#include <thread>
#include <vector>

namespace kiln {

/// Calls `work(first, count)` on slices of 0..total, one a core. If several throw, the earliest slice's error wins.
template<typename Work>
void inParallel(std::uint64_t total, const Work& work)
{
    constexpr std::uint64_t smallestSlice = 1 << 15;
    const std::uint64_t cores = std::max(1U, std::thread::hardware_concurrency());
    const std::uint64_t slice = std::max(smallestSlice, (total + cores - 1) / cores);
    std::vector<std::future<void>> others;
    for (std::uint64_t first = slice; first < total; first += slice)
        others.push_back(std::async(std::launch::async, work, first, std::min(slice, total - first)));
    work(std::uint64_t{0}, std::min(slice, total));
    for (auto& other : others)
        other.get();
}

} // namespace kiln
