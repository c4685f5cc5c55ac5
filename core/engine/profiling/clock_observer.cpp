// Makes a timeline of the work-groups of each kernel's first launch. core/instrumenter/clocks.cl records them.

#include "core/engine/profiling/observers.h"

#include <set>

namespace kiln {
namespace {

constexpr std::uint64_t mostTimedGroups = 1 << 22;
constexpr std::uint32_t timelineColumns = 512, mostUnits = 1024;

struct GroupRecord
{
    std::uint64_t start = 0, end = 0, unit = 0;
};

/// A CPU's thread runs one group at a time, so each group goes to the row that has been free for the shortest time.
void assignUnits(std::vector<GroupRecord>& records, std::uint32_t units)
{
    std::vector<std::uint64_t> ends(units);
    for (GroupRecord& record : records) {
        const auto row = std::ranges::max_element(ends, {}, [&](std::uint64_t end) {
            return end <= record.start ? std::pair(true, end) : std::pair(false, ~end);
        });
        *row = record.end;
        record.unit = 1 + (row - ends.begin());
    }
}

/// `tick` is the length of one unit of the records' clock.
void fillTimeline(GroupTimeline& timeline, const std::vector<GroupRecord>& records, std::uint32_t units, double tick)
{
    const std::uint64_t first = records.front().start;
    const double ticks = timeline.span / tick;
    const std::uint64_t rows = std::max<std::uint64_t>(std::ranges::max(records, {}, &GroupRecord::unit).unit, units);
    timeline.grid = {timelineColumns, static_cast<std::uint32_t>(rows), std::vector<float>(rows * timelineColumns)};
    std::vector<double> durations;
    std::vector<std::uint64_t> busyUntil(rows);
    double busy = 0;
    for (const GroupRecord& record : records) {
        durations.push_back(static_cast<double>(record.end - record.start) * tick);
        std::uint64_t& until = busyUntil[record.unit - 1];
        busy += static_cast<double>(std::max(record.end, until) - std::max(record.start, until));
        until = std::max(record.end, until);
        const double from = static_cast<double>(record.start - first) / ticks * timelineColumns;
        const double to =
            std::min<double>(static_cast<double>(record.end - first) / ticks * timelineColumns, timelineColumns);
        for (auto column = static_cast<std::uint32_t>(from); column < to; ++column)
            timeline.grid.values[(record.unit - 1) * timelineColumns + column] +=
                static_cast<float>(std::min(to, column + 1.0) - std::max<double>(from, column));
    }
    std::ranges::sort(durations);
    timeline.shortest = durations.front();
    timeline.median = durations[durations.size() / 2];
    timeline.longest = durations.back();
    timeline.idleShare = std::max(1 - busy / (ticks * units), 0.0);
}

class ClockObserver : public LaunchObserver
{
public:
    explicit ClockObserver(const DeviceState& device)
        : m_device(device)
    {
    }

    HookArguments before(const CheckedLaunch& launch) override
    {
        m_records = {};
        if (launch.groups > mostTimedGroups || !m_seen.insert(&launch.kernel).second)
            return {};
        m_records = cl::Memory::buffer(m_device.context, launch.groups * sizeof(GroupRecord));
        m_device.queue.clear(m_records, m_records.bytes());
        return {nullptr, &m_records, launch.groups};
    }

    void after(const CheckedLaunch& launch, const Event& event) override
    {
        if (m_records.bytes() == 0)
            return;
        std::vector<GroupRecord> records(launch.groups);
        m_device.queue.read(m_records, 0, std::as_writable_bytes(std::span(records)));
        std::erase_if(records, [](const GroupRecord& record) {
            return record.start == 0 || record.end < record.start || record.unit > mostUnits;
        });
        if (records.empty())
            return;
        std::ranges::sort(records, {}, &GroupRecord::start);
        const std::uint32_t units =
            std::clamp(m_device.context.device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1U, mostUnits);
        const auto ticks = static_cast<double>(
            std::max<std::uint64_t>(std::ranges::max(records, {}, &GroupRecord::end).end - records.front().start, 1));
        // A clock that comes with the units' numbers counts nanoseconds. A CPU's counts cycles.
        const bool hasUnits = std::ranges::min(records, {}, &GroupRecord::unit).unit > 0;
        if (!hasUnits)
            assignUnits(records, units);
        GroupTimeline& timeline = m_timelines.emplace_back(
            GroupTimeline{launch.kernel.name, launch.groups,
                          hasUnits ? ticks : std::max(static_cast<double>(event.duration()), 1.0)});
        fillTimeline(timeline, records, units, timeline.span / ticks);
    }

    void report(Observations& observations) override { observations.timelines = std::move(m_timelines); }

private:
    const DeviceState& m_device;
    std::set<const InstrumentedKernel*> m_seen;
    cl::Memory m_records; ///< empty unless the launch under way is timed
    std::vector<GroupTimeline> m_timelines;
};

} // namespace

std::unique_ptr<LaunchObserver> makeClockObserver(const DeviceState& device)
{
    return std::make_unique<ClockObserver>(device);
}

} // namespace kiln
