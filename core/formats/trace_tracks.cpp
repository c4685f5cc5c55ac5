#include "core/formats/trace_tracks.h"

#include <map>
#include <queue>

namespace kiln {
namespace {

template<typename T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

/// Gives each event the first track that is free when it starts.
std::vector<Track> spread(Track all, std::span<const Event> events)
{
    const auto times = [&](std::uint32_t i) { return std::pair(events[i].started, events[i].ended); };
    if (!std::ranges::is_sorted(all, {}, times))
        std::ranges::stable_sort(all, {}, times);
    std::vector<Track> tracks;
    MinHeap<std::pair<std::int64_t, std::size_t>> busy; // until when, and which
    MinHeap<std::size_t> unused;
    for (const std::uint32_t i : all) {
        for (; !busy.empty() && busy.top().first <= events[i].started; busy.pop())
            unused.push(busy.top().second);
        if (unused.empty()) {
            unused.push(tracks.size());
            tracks.emplace_back();
        }
        tracks[unused.top()].push_back(i);
        busy.emplace(events[i].ended, unused.top());
        unused.pop();
    }
    for (Track& track : tracks)
        track.shrink_to_fit();
    return tracks;
}

} // namespace

std::vector<QueueTracks> tracksOf(const RunResult& result)
{
    std::vector<QueueTracks> queues;
    std::map<std::string_view, std::size_t> known;
    std::vector<std::size_t> queueOf;
    for (const EventLabel& label : result.labels) {
        const auto [entry, isNew] = known.try_emplace(label.queue, queues.size());
        if (isNew)
            queues.push_back({label.queue});
        queueOf.push_back(entry->second);
    }
    std::vector<Track> all(queues.size());
    for (std::uint32_t i = 0; i < result.events.size(); ++i)
        all[queueOf.at(result.events[i].label)].push_back(i);
    for (std::size_t i = 0; i < queues.size(); ++i)
        queues[i].tracks = spread(std::move(all[i]), result.events);
    std::erase_if(queues, [](const QueueTracks& queue) { return queue.tracks.empty(); });
    return queues;
}

} // namespace kiln
