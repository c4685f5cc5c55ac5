#include "core/model/events.h"

#include <algorithm>

namespace kiln {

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

} // namespace kiln
