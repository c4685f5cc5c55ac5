#pragma once

#include "core/model/architecture.h"
#include "core/model/instrumentation.h"
#include "core/model/plan.h"

// What a worker sees of instrumented kernels: their counts, their warps' accesses, and the times of their groups.

namespace kiln {

/// The most common distance between two addresses.
struct Stride
{
    std::int64_t bytes = 0;
    double share = 0; ///< of the pairs that were looked at; 0 if there were none
};

/// One access by one warp.
struct WarpAccess
{
    Region memory;
    std::vector<std::int64_t> offsets; ///< in bytes, for each lane; empty if no warp was seen
};

struct ObservedAccess
{
    CountedAccess source;
    double bytes = 0;
    /// Sectors of global memory, or passes of local memory. Both are 0 where the addresses were not seen.
    double cost = 0, fewest = 0;
    Stride laneStride{}; ///< from one work-item to the next
    Stride turnStride{}; ///< from one iteration of the innermost loop to the next
    WarpAccess example{}; ///< the costliest
};

/// The totals of one counter's code over all launches of a kernel.
struct ObservedBlock
{
    std::vector<CountedLine> lines;
    std::vector<ObservedAccess> accesses;
    std::uint32_t barriers = 0;
    std::optional<std::uint32_t> parent{}; ///< an earlier block of the kernel's
    std::optional<CodeSite> branch{};
    std::uint64_t executions = 0; ///< by work-items
    double warpExecutions = 0;
    bool isSampled = false; ///< `warpExecutions` and the accesses' costs are scaled up from a sample
};

struct ObservedKernel
{
    std::string program, name;
    std::uint64_t launches = 0, items = 0, groups = 0;
    std::uint64_t countedItems = 0; ///< fewer than `items` in a partial check
    Shape largestGroup{};
    std::uint64_t localArgumentBytes = 0; ///< of the launch with the largest group
    std::vector<ObservedBlock> blocks{};
    /// Bytes of buffers that a launch reads or writes at all, summed over the launches. Absent if the map did not fit.
    std::optional<double> distinctReadBytes{}, distinctWrittenBytes{};
    double imageBytes = 0; ///< of the images that its launches get
};

/// What the source asked for in all launches of a kernel.
struct KernelCounts
{
    std::string kernel;
    std::uint64_t launches = 0;
    std::uint64_t items = 0, countedItems = 0; ///< counts are scaled up from `countedItems` to `items`
    double flops = 0;
    double globalLoadBytes = 0, globalStoreBytes = 0, localLoadBytes = 0, localStoreBytes = 0, constantLoadBytes = 0;
    double barriers = 0, atomics = 0;
};

KernelCounts countsOf(const ObservedKernel& kernel);

/// Numbers to show as a picture, row by row.
struct Grid
{
    std::uint32_t columns = 0, rows = 0;
    std::vector<float> values;
};

/// How often the launches accessed each element of a buffer.
struct TouchMap
{
    BufferLayout buffer;
    std::uint64_t width = 1; ///< the elements in a row of the picture
    std::uint64_t scale = 1; ///< a cell of the grid is the mean of a square of elements with this side
    Grid grid;
    std::uint64_t untouched = 0, most = 0, total = 0;
};

/// When the work-groups of a kernel's first launch ran. Times are in nanoseconds.
struct GroupTimeline
{
    std::string kernel;
    std::uint64_t groups = 0;
    double span = 0, shortest = 0, median = 0, longest = 0;
    double idleShare = 0; ///< of the compute units' time within the span
    Grid grid; ///< the groups under way, with a row for each compute unit and a column for each part of the span
};

struct Observations
{
    std::vector<ObservedKernel> kernels;
    std::optional<TouchMap> touches;
    std::vector<GroupTimeline> timelines; ///< none for a device whose clock is not known
};

} // namespace kiln
