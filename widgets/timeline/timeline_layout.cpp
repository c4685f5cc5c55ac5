#include "widgets/timeline/timeline_layout.h"

#include <fmt/format.h>

#include <cmath>

namespace kiln {
namespace {

constexpr double narrowest = 3; // pixels

} // namespace

TimelineLane::TimelineLane(const RunResult& result, EventKind kind)
    : m_kind(kind)
{
    for (const Event& event : result.events) {
        if (result.labels.at(event.label).kind == kind)
            m_events.push_back(&event);
    }
}

std::vector<TimelineBar> TimelineLane::bars(const TimeWindow& window) const
{
    const auto firstEndingAfter = [&](auto from, double x) {
        return std::partition_point(from, m_events.end(),
                                    [&](const Event* event) { return window.xOf(event->ended) <= x; });
    };
    std::vector<TimelineBar> bars;
    bool lastIsFolded = false;
    for (auto at = firstEndingAfter(m_events.begin(), -1);
         at != m_events.end() && window.xOf((*at)->started) <= window.width;) {
        const double left = window.xOf((*at)->started);
        const bool isSmall = window.xOf((*at)->ended) - left < narrowest;
        const auto end = isSmall ? firstEndingAfter(at + 1, left + narrowest) : at + 1;
        const TimelineBar bar{left, window.xOf(end[-1]->ended), static_cast<std::size_t>(at - m_events.begin()),
                              static_cast<std::size_t>(end - at)};
        if (isSmall && lastIsFolded && left - bars.back().right < narrowest) {
            bars.back().right = bar.right;
            bars.back().count += bar.count;
        } else {
            bars.push_back(bar);
        }
        lastIsFolded = isSmall;
        at = end;
    }
    return bars;
}

double tickStep(const TimeWindow& window, double spacing)
{
    const double least = std::max(1.0, window.timeOf(spacing) - window.start);
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

std::string tickLabel(double time, double step, double largest)
{
    const int unit = std::clamp(static_cast<int>(std::log10(std::max(largest, 1.0)) / 3), 0, 3);
    const int decimals = std::max(0, 3 * unit - static_cast<int>(std::floor(std::log10(step) + 1e-9)));
    return fmt::format("{:.{}f} {}", time / std::pow(1000, unit), decimals, std::array{"ns", "µs", "ms", "s"}[unit]);
}

} // namespace kiln
