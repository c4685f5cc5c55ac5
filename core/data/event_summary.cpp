#include "core/data/event_summary.h"

#include <cmath>
#include <map>

namespace kiln {
namespace {

using TimeRange = std::pair<std::int64_t, std::int64_t>;

/// The sorted, disjoint ranges in which at least one of the steps' kernels, or of their transfers, was running.
std::vector<TimeRange> busyTimes(const RunResult& result, bool ofTransfers)
{
    const auto counts = [&](const Event& event) {
        const EventLabel& label = result.labels[event.label];
        return label.isStep() && (ofTransfers ? isTransfer(label.kind) : label.kind == EventKind::Kernel);
    };
    std::vector<TimeRange> all;
    all.reserve(static_cast<std::size_t>(std::ranges::count_if(result.events, counts)));
    for (const Event& event : result.events) {
        if (counts(event))
            all.emplace_back(event.started, std::max(event.started, event.ended));
    }
    if (!std::ranges::is_sorted(all))
        std::ranges::sort(all);
    std::size_t kept = 0;
    for (const TimeRange& next : all) {
        if (kept > 0 && next.first <= all[kept - 1].second)
            all[kept - 1].second = std::max(all[kept - 1].second, next.second);
        else
            all[kept++] = next;
    }
    all.resize(kept);
    return all;
}

/// Interpolates between neighbours, as NumPy does. It reorders the values.
double durationQuantile(std::vector<std::int64_t>& values, double fraction)
{
    const double rank = fraction * static_cast<double>(values.size() - 1);
    const auto low = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(values, low);
    const std::int64_t high = low + 1 == values.end() ? *low : *std::min_element(low + 1, values.end());
    return std::lerp(static_cast<double>(*low), static_cast<double>(high), rank - std::floor(rank));
}

/// Adds an empty total for each group of labels, and returns each label's.
std::vector<std::optional<std::size_t>> groupLabels(const RunResult& result, const Plan* plan,
                                                    std::vector<EventTotal>& totals)
{
    std::map<std::tuple<EventKind, std::string, std::string, bool>, std::size_t> known;
    std::vector<std::optional<std::size_t>> groups(result.labels.size());
    for (std::size_t i = 0; i < result.labels.size(); ++i) {
        const EventLabel& label = result.labels[i];
        if (label.kind != EventKind::Kernel && !isTransfer(label.kind))
            continue;
        const std::string program = plan && i < plan->launches.size() ? plan->launches[i].program : "";
        const bool isStep = label.isStep();
        const auto [entry, isNew] = known.try_emplace({label.kind, label.name, program, isStep}, totals.size());
        if (isNew)
            totals.push_back({label.kind, label.name, program, isStep});
        groups[i] = entry->second;
    }
    return groups;
}

std::vector<EventTotal> totalsOf(const RunResult& result, const Plan* plan)
{
    std::vector<EventTotal> totals;
    const auto groups = groupLabels(result, plan, totals);
    std::vector<std::vector<std::int64_t>> durations(totals.size());
    std::int64_t ofSteps = 0;
    for (std::uint32_t i = 0; i < result.events.size(); ++i) {
        const std::optional<std::size_t>& group = groups.at(result.events[i].label);
        if (!group)
            continue;
        const std::int64_t duration = result.events[i].duration();
        EventTotal& total = totals[*group];
        if (total.count == 0 || duration > total.longest)
            std::tie(total.longest, total.slowest) = std::pair(duration, i);
        total.shortest = total.count == 0 ? duration : std::min(total.shortest, duration);
        ++total.count;
        total.total += duration;
        ofSteps += total.isStep ? duration : 0;
        durations[*group].push_back(duration);
    }
    std::map<std::string, int> programsWith;
    for (std::size_t i = 0; i < totals.size(); ++i) {
        EventTotal& total = totals[i];
        if (total.count == 0)
            continue;
        total.median = durationQuantile(durations[i], 0.5);
        total.spread = durationQuantile(durations[i], 0.75) - durationQuantile(durations[i], 0.25);
        if (total.isStep && ofSteps > 0)
            total.share = static_cast<double>(total.total) / static_cast<double>(ofSteps);
        programsWith[total.name] += total.kind == EventKind::Kernel ? 1 : 0;
    }
    std::erase_if(totals, [](const EventTotal& total) { return total.count == 0; });
    for (EventTotal& total : totals) {
        if (programsWith[total.name] < 2)
            total.program.clear();
    }
    std::ranges::stable_sort(totals, std::greater(),
                             [](const EventTotal& total) { return std::pair(total.isStep, total.total); });
    return totals;
}

} // namespace

TimeSplit splitTime(const RunResult& result)
{
    const std::vector<TimeRange> compute = busyTimes(result, false), transfer = busyTimes(result, true);
    if (compute.empty() && transfer.empty())
        return {};
    TimeSplit split;
    for (auto a = compute.begin(), b = transfer.begin(); a != compute.end() && b != transfer.end();) {
        split.both += std::max<std::int64_t>(std::min(a->second, b->second) - std::max(a->first, b->first), 0);
        ++(a->second < b->second ? a : b);
    }
    TimeRange whole = compute.empty() ? transfer.front() : compute.front();
    const auto lengthAlone = [&](const std::vector<TimeRange>& ranges) {
        std::int64_t length = -split.both;
        for (const TimeRange& range : ranges) {
            length += range.second - range.first;
            whole = {std::min(whole.first, range.first), std::max(whole.second, range.second)};
        }
        return length;
    };
    split.compute = lengthAlone(compute);
    split.transfer = lengthAlone(transfer);
    split.idle = whole.second - whole.first - split.whole();
    return split;
}

EventSummary summariseEvents(const RunResult& result, const Plan* plan)
{
    return {totalsOf(result, plan), splitTime(result)};
}

} // namespace kiln
