#include "core/model/events.h"

#include "core/model/error.h"

#include <algorithm>
#include <limits>

namespace kiln {

std::string titleOf(EventKind kind, const std::string& name)
{
    const std::string_view word = eventKindName(kind);
    return kind == EventKind::Kernel || name == word ? name : fmt::format("{} {}", word, name);
}

// A step waits for the latest turn of another. A user event is signalled once, before or after.
std::vector<std::size_t> awaitedBy(std::size_t event, std::span<const Event> events, std::span<const EventLabel> labels)
{
    std::vector<std::size_t> awaited;
    for (const std::uint32_t label : labels[events[event].label].after) {
        const auto earlier = events.first(event);
        if (const auto last = std::ranges::find(earlier.rbegin(), earlier.rend(), label, &Event::label);
            last != earlier.rend()) {
            awaited.push_back(static_cast<std::size_t>(&*last - events.data()));
        } else if (labels[label].kind == EventKind::Signal) {
            if (const auto next = std::ranges::find(events.subspan(event), label, &Event::label); next != events.end())
                awaited.push_back(static_cast<std::size_t>(&*next - events.data()));
        }
    }
    return awaited;
}

std::int64_t spanOfSteps(std::span<const Event> events, std::span<const EventLabel> labels)
{
    std::int64_t first = std::numeric_limits<std::int64_t>::max();
    std::int64_t last = std::numeric_limits<std::int64_t>::min();
    for (const Event& event : events) {
        if (labels[event.label].isTimedStep()) {
            first = std::min(first, event.started);
            last = std::max(last, event.ended);
        }
    }
    return last < first ? -1 : last - first;
}

std::int64_t compilingTime(std::span<const Event> events, std::span<const EventLabel> labels)
{
    // No driver reports when it compiles, so only a gap's length tells compiling from the usual gap between commands. A
    // repeated launch compiles only if its sizes have changed, and shorter gaps before it are those between batches.
    constexpr std::int64_t beforeFirstTurn = 100'000, beforeLaterTurn = 10'000'000;
    std::vector<const Event*> byStart;
    for (const Event& event : events) {
        if (labels[event.label].isTimedStep())
            byStart.push_back(&event);
    }
    if (!std::ranges::is_sorted(byStart, {}, &Event::started))
        std::ranges::sort(byStart, {}, &Event::started);
    std::int64_t total = 0;
    std::int64_t busyUntil = byStart.empty() ? 0 : byStart.front()->started;
    for (const Event* event : byStart) {
        const std::int64_t gap = event->started - busyUntil;
        if (labels[event->label].kind == EventKind::Kernel
            && gap > (event->turn == 0 ? beforeFirstTurn : beforeLaterTurn))
            total += gap;
        busyUntil = std::max(busyUntil, event->ended);
    }
    return total;
}

} // namespace kiln
