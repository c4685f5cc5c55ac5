#pragma once

#include "core/model/results.h"

namespace kiln {

/// All the launches of one kernel, or the transfers of one kind and buffer. Times are in nanoseconds.
struct EventTotal
{
    EventKind kind = EventKind::Kernel;
    std::string name;
    std::string program; ///< only where two programs have a kernel of this name
    bool isStep = true; ///< false for Kiln's own transfers before and after the steps
    std::uint64_t count = 0;
    std::int64_t total = 0, shortest = 0, longest = 0;
    double share = 0; ///< of all the steps' time, from 0 to 1; 0 unless `isStep`
    double median = 0;
    double spread = 0; ///< from the first quartile to the third
    std::uint32_t slowest = 0; ///< the position of the longest event
};

/// What the device did from the start of the steps' first kernel or transfer to the end of their last. Each moment
/// counts once, however many commands ran in it, so the parts add up to the whole.
struct TimeSplit
{
    std::int64_t compute = 0, both = 0, transfer = 0, idle = 0;

    std::int64_t whole() const { return compute + both + transfer + idle; }
    bool operator==(const TimeSplit&) const = default;
};

TimeSplit splitTime(const RunResult& result);

struct EventSummary
{
    std::vector<EventTotal> totals; ///< the steps first, and among those the largest first
    TimeSplit split;
};

/// The plan, if there is one, tells apart kernels of the same name.
EventSummary summariseEvents(const RunResult& result, const Plan* plan = nullptr);

} // namespace kiln
