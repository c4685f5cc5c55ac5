#pragma once

#include "core/model/debugging.h"
#include "core/tools/debugging/replay.h"

namespace kiln {

struct LastWriter
{
    std::optional<std::uint64_t> position{}; ///< of the launch; absent if none wrote the element
    std::uint64_t item = 0;
    WatchedElement element{}; ///< after the copies that brought it to where it is shown
    std::string note{}; ///< why there is none, or why to doubt it
};

/// Finds the work-item whose store an element holds. `copyFor` gives the traced copy of the launch at a position.
LastWriter findLastWriter(Replay& replay, const ShownElement& shown,
                          const std::function<const Replay::Copy&(std::uint64_t)>& copyFor);

} // namespace kiln
