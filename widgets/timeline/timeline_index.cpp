#include "widgets/timeline/timeline_index.h"

#include "core/model/text.h"
#include "core/pipeline/finished_run.h"

namespace kiln {

Hue hueOf(EventKind kind)
{
    switch (kind) {
    case EventKind::Kernel: return Hue::Kernel;
    case EventKind::Write:
    case EventKind::Unmap:
    case EventKind::Fill: return Hue::Write;
    case EventKind::Map:
    case EventKind::Read: return Hue::Read;
    case EventKind::Copy: return Hue::Copy;
    case EventKind::Barrier:
    case EventKind::Marker:
    case EventKind::Signal: break;
    }
    return Hue::Other;
}

TimelineIndex::TimelineIndex(std::shared_ptr<const FinishedRun> run)
    : m_run(std::move(run))
    , m_summary(summariseEvents(m_run->result, m_run->plan.get()))
{
    const RunResult& result = m_run->result;
    for (const EventLabel& label : result.labels) {
        m_titles.push_back(titleOf(label.kind, label.name));
        m_hues.push_back(kiln::hueOf(label.kind));
    }
    addHostRow();
    std::vector<QueueTracks> queues = tracksOf(result);
    std::ranges::stable_partition(queues, &std::string::empty, &QueueTracks::queue);
    for (QueueTracks& queue : queues) {
        for (Track& track : queue.tracks)
            m_rows.push_back({queue.queue.empty() ? Row::Kind::Signals : Row::Kind::Queue, queue.queue,
                              &track == queue.tracks.data(), Strip(std::move(track), result.events, m_hues)});
    }
    measure();
}

void TimelineIndex::addHostRow()
{
    std::map<std::pair<HostSpan::Kind, std::string_view>, std::uint32_t> labels;
    m_hostEvents.reserve(m_run->result.host.size());
    for (const HostSpan& span : m_run->result.host) {
        const auto [entry, isNew] = labels.try_emplace({span.kind, span.name}, m_titles.size());
        if (isNew) {
            m_titles.push_back(fmt::format("{}{}{}", hostKindName(span.kind), span.name.empty() ? "" : " ", span.name));
            m_hues.push_back(span.kind == HostSpan::Kind::Wait ? Hue::HostWait : Hue::HostWork);
        }
        m_hostEvents.push_back({span.start, span.start, span.start, span.end, entry->second});
    }
    // An application's threads make calls at the same time.
    std::vector<Track> tracks(1);
    for (std::uint32_t i = 0; i < m_hostEvents.size(); ++i) {
        const auto free = std::ranges::find_if(tracks, [&](const Track& track) {
            return track.empty() || m_hostEvents[track.back()].ended <= m_hostEvents[i].started;
        });
        (free != tracks.end() ? *free : tracks.emplace_back()).push_back(i);
    }
    for (Track& track : tracks)
        m_rows.push_back({Row::Kind::Host, {}, &track == tracks.data(), Strip(std::move(track), m_hostEvents, m_hues)});
}

void TimelineIndex::measure()
{
    constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
    std::int64_t start = 0, end = m_hostEvents.empty() ? 0 : std::ranges::max(m_hostEvents, {}, &Event::ended).ended;
    std::int64_t queued = never, started = never, ended = -never;
    for (const Event& event : m_run->result.events) {
        start = std::min({start, event.queued, event.started});
        end = std::max(end, event.ended);
        if (m_run->result.labels[event.label].isStep()) {
            queued = std::min({queued, event.queued, event.started});
            started = std::min(started, event.started);
            ended = std::max(ended, event.ended);
        }
    }
    m_whole = TimeSpan::between(start, std::max(end, start + 1));
    m_steps = started == never ? m_whole : TimeSpan::between(queued, ended);
    m_firstStart = started == never ? 0 : static_cast<double>(started);
}

const EventLabel* TimelineIndex::labelOf(const Event& event) const
{
    return event.label < m_run->result.labels.size() ? &m_run->result.labels[event.label] : nullptr;
}

Pick TimelineIndex::pickOf(std::uint32_t event) const
{
    const auto holdsIt = [&](const Row& row) { return row.kind != Row::Kind::Host && row.strip.holds(event); };
    return {static_cast<std::size_t>(std::ranges::find_if(m_rows, holdsIt) - m_rows.begin()), event};
}

Links TimelineIndex::linksOf(const Pick& pick) const
{
    constexpr std::size_t mostWaiting = 16;
    if (m_rows[pick.row].kind == Row::Kind::Host)
        return {};
    const RunResult& result = m_run->result;
    Links links;
    for (const std::size_t awaited : awaitedBy(pick.position, result.events, result.labels))
        links.awaited.push_back(pickOf(static_cast<std::uint32_t>(awaited)));

    const std::uint32_t own = result.events[pick.position].label;
    std::vector<bool> waitsForIt;
    for (const EventLabel& label : result.labels)
        waitsForIt.push_back(contains(label.after, own));
    if (!contains(waitsForIt, true))
        return links;
    // Commands wait for a step's latest turn, and may be queued before the signal that they wait for.
    for (std::uint32_t i = result.labels[own].kind == EventKind::Signal ? 0 : pick.position + 1;
         i < result.events.size() && links.waiting.size() < mostWaiting; ++i) {
        if (waitsForIt[result.events[i].label])
            links.waiting.push_back(pickOf(i));
        if (result.events[i].label == own && i != pick.position)
            break;
    }
    return links;
}

bool matchesFilter(std::string_view title, std::string_view filter)
{
    const std::string text = lowerCase(title);
    std::vector<std::string> parts = split(lowerCase(filter), ',');
    std::erase_if(parts, [](const std::string& part) { return trimmed(part).empty(); });
    return parts.empty() || std::ranges::any_of(parts, [&](const std::string& part) {
               return text.find(trimmed(part)) != std::string::npos;
           });
}

FilteredRows::FilteredRows(const TimelineIndex& index, std::string_view filter)
{
    for (const std::string& title : index.titles())
        isShown.push_back(matchesFilter(title, filter));
    for (const TimelineIndex::Row& row : index.rows())
        count += strips.emplace_back(row.strip.filtered(isShown)).size();
}

} // namespace kiln
