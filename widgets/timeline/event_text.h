#pragma once

#include "widgets/timeline/timeline_index.h"

namespace kiln {

/// Lines about a command or host span: its time, rates, sizes, arguments and phases. Finding the counters of a loop
/// whose length varies walks the plan, so this can be slow.
std::string describeEvent(const TimelineIndex& index, const Pick& pick);

/// "1.23 ms (1,234,567 ns)"
std::string formatExactly(std::int64_t nanoseconds);

} // namespace kiln
