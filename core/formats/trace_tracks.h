#pragma once

#include "core/model/results.h"

namespace kiln {

/// Positions in a run's events, in order of start. None of those events overlaps another.
using Track = std::vector<std::uint32_t>;

/// The commands of one queue, on as few tracks as their overlap allows. Each takes the first that is free.
struct QueueTracks
{
    std::string queue; ///< empty for the host's signals
    std::vector<Track> tracks;
};

/// Only the queues that have commands, in the order that the labels first name them.
std::vector<QueueTracks> tracksOf(const RunResult& result);

} // namespace kiln
