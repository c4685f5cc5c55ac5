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

/// How long the device stood idle with a kernel's first launch in its queue. Some drivers compile only then.
std::int64_t waitForFirstLaunches(const Recording& recording)
{
    const std::vector<Event>& events = recording.timeline.events;
    std::vector<bool> isFirst(events.size());
    for (const RecordedLaunch& launch : recording.launches) {
        if (launch.ordinal == 0 && recording.eventOf(launch))
            isFirst[launch.event] = true;
    }
    std::int64_t total = 0, busyUntil = events.empty() ? 0 : events.front().started;
    for (std::size_t i = 0; i < events.size(); ++i) {
        if (isFirst[i])
            total += std::max<std::int64_t>(events[i].started - std::max(events[i].queued, busyUntil), 0);
        busyUntil = std::max(busyUntil, events[i].ended);
    }
    return total;
}

std::string cureForIdleTime(const Recording& recording, std::int64_t idle)
{
    const std::int64_t compiling = std::min(waitForFirstLaunches(recording), idle);
    if (2 * compiling <= idle)
        return "Queue the next work before waiting for the last, and build programs beforehand.";
    return fmt::format("For {} of that, a kernel's first launch was already queued: the driver may compile it only "
                       "then. If the driver has a cache, a second run shows the usual times.",
                       timeText(compiling));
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
        hints.push_back({"idle_device",
                         fmt::format("The device was idle for {} of the {} from its first command to its last. {}",
                                     timeText(idle), timeText(whole), cureForIdleTime(recording, idle)),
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
