#pragma once

#include "core/data/event_summary.h"
#include "widgets/timeline/strip.h"

namespace kiln {

struct FinishedRun;

/// One event or host span: its row, and its position among the run's.
struct Pick
{
    std::size_t row = 0;
    std::uint32_t position = 0;

    bool operator==(const Pick&) const = default;
};

/// What a command waits for, and the first few that wait for it.
struct Links
{
    std::vector<Pick> awaited, waiting;
};

/// A run, arranged in rows for drawing. Making one takes seconds for millions of events; it never changes after that,
/// so threads can share it.
class TimelineIndex
{
public:
    struct Row
    {
        enum class Kind { Host, Signals, Queue };

        Kind kind;
        std::string queue;
        bool isFirst; ///< of its track, whose further rows hold what overlaps
        Strip strip;
    };

    explicit TimelineIndex(std::shared_ptr<const FinishedRun> run);
    TimelineIndex(const TimelineIndex&) = delete;
    TimelineIndex& operator=(const TimelineIndex&) = delete;

    const FinishedRun& run() const { return *m_run; }
    const std::vector<Row>& rows() const { return m_rows; }
    const EventSummary& summary() const { return m_summary; }

    /// By label. Those of the host's spans follow the run's.
    const std::vector<std::string>& titles() const { return m_titles; }
    Hue hueOf(const Event& event) const { return m_hues[event.label]; }
    /// Null for a host span.
    const EventLabel* labelOf(const Event& event) const;
    const Event& eventOf(const Pick& pick) const { return m_rows[pick.row].strip.eventAt(pick.position); }
    Pick pickOf(std::uint32_t event) const;

    const TimeSpan& whole() const { return m_whole; }
    /// From the queueing of the first step to the end of the last; the whole run if no step ran.
    const TimeSpan& steps() const { return m_steps; }
    /// When the first step started. Unlike the time before it, what follows is much the same in each run.
    double firstStart() const { return m_firstStart; }

    /// This may have to walk all events.
    Links linksOf(const Pick& pick) const;

private:
    void addHostRow();
    void measure();

    std::shared_ptr<const FinishedRun> m_run;
    std::vector<std::string> m_titles;
    std::vector<Hue> m_hues;
    std::vector<Event> m_hostEvents;
    std::vector<Row> m_rows;
    EventSummary m_summary;
    TimeSpan m_whole, m_steps;
    double m_firstStart = 0;
};

Hue hueOf(EventKind kind);

/// Whether a title contains one of a filter's comma-separated parts, in either case. An empty filter takes all.
bool matchesFilter(std::string_view title, std::string_view filter);

/// What a filter leaves of an index.
struct FilteredRows
{
    FilteredRows(const TimelineIndex& index, std::string_view filter);

    std::vector<bool> isShown; ///< by label
    std::vector<Strip> strips; ///< by row
    std::size_t count = 0;
};

} // namespace kiln
