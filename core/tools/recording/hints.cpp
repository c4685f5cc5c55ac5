#include "core/tools/recording/hints.h"

#include "core/data/event_summary.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <numeric>

namespace kiln {
namespace {

constexpr std::int64_t leastCost = 1'000'000;

std::string timeText(std::int64_t nanoseconds)
{
    return formatDuration(static_cast<double>(nanoseconds));
}

} // namespace

std::vector<RecordingHint> hintsFor(const Recording& recording, const HostCosts& costs)
{
    constexpr std::size_t manyReads = 16, manyLaunches = 100;
    constexpr double tinyLaunch = 10'000;
    std::vector<RecordingHint> hints;
    const TimeSplit split = splitTime(recording.timeline);

    const std::int64_t blocked = std::reduce(costs.blockingReads.begin(), costs.blockingReads.end());
    if (costs.blockingReads.size() >= manyReads && 10 * blocked >= split.whole())
        hints.push_back(
            {"blocking_reads",
             fmt::format("{} made the host wait for {}, and each leaves the queue empty. Read without blocking, "
                         "and wait only where the data are needed.",
                         plural(costs.blockingReads.size(), "blocking read"), timeText(blocked)),
             blocked});

    const std::int64_t idle = split.idle - costs.capturing, whole = split.whole() - costs.capturing;
    if (idle >= 10 * leastCost && 2 * idle > whole)
        hints.push_back(
            {"idle_device",
             fmt::format("The device was idle for {} of the {} from its first command to its last. Queue the "
                         "next work before waiting for the last, and build programs beforehand.",
                         timeText(idle), timeText(whole)),
             idle});

    std::int64_t rebuilding = 0;
    std::size_t rebuilds = 0;
    for (const auto& [program, times] : costs.builds) {
        rebuilding += std::reduce(times.begin() + 1, times.end());
        rebuilds += times.size() - 1;
    }
    if (rebuilds > 0)
        hints.push_back(
            {"repeated_builds",
             fmt::format("{} had the same source and options as an earlier one, and took {}. Keep the program.",
                         plural(rebuilds, "build"), timeText(rebuilding)),
             rebuilding});

    for (const RecordedKernel& kernel : recording.kernels) {
        if (kernel.launches >= manyLaunches && kernel.total > 0 && kernel.median < tinyLaunch)
            hints.push_back(
                {"tiny_launches",
                 fmt::format("{} is launched {} times for {} each, which is about what a launch itself costs. Give "
                             "each launch more work, or join it with its neighbours.",
                             kernel.name, formatCount(kernel.launches), formatDuration(kernel.median)),
                 kernel.total});
    }
    std::ranges::stable_sort(hints, std::greater(), &RecordingHint::cost);
    return hints;
}

} // namespace kiln
