#pragma once

#include "core/tools/recording/recording.h"

#include <map>

namespace kiln {

/// What the host's calls took, in nanoseconds.
struct HostCosts
{
    std::vector<std::int64_t> blockingReads;
    std::map<std::pair<std::size_t, std::string>, std::vector<std::int64_t>> builds; ///< by process and program
    std::int64_t capturing = 0;
};

/// docs/recording.md gives the thresholds.
std::vector<RecordingHint> hintsFor(const Recording& recording, const HostCosts& costs);

} // namespace kiln
