#pragma once

#include "core/model/results.h"

namespace kiln {

/// The indices of some of a run's events that do not overlap, in order of start.
using Track = std::vector<std::uint32_t>;

/// The commands of one queue, on as few tracks as their overlap allows. Each command takes the first free track.
struct QueueTracks
{
    std::string queue; ///< empty for the host's signals
    std::vector<Track> tracks;
};

/// Returns only the queues that have commands, in the order that the labels first name them.
std::vector<QueueTracks> tracksOf(const RunResult& result);

} // namespace kiln
