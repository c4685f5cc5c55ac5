#pragma once

#include "core/model/results.h"

namespace kiln {

/// The stretch of time in view, and the pixels that it covers.
struct TimeWindow
{
    double start = 0, end = 1; ///< nanoseconds from the run's origin, which a double holds exactly for 104 days
    double width = 1;

    double xOf(std::int64_t time) const { return (static_cast<double>(time) - start) / (end - start) * width; }
    double timeOf(double x) const { return start + x / width * (end - start); }
};

/// One event, or a run of events too small to tell apart.
struct TimelineBar
{
    double left = 0, right = 0;
    std::size_t first = 0; ///< in the lane
    std::size_t count = 1;
};

/// The events of one kind, in order of time. They do not overlap, since they come from one in-order queue.
class TimelineLane
{
public:
    TimelineLane(const RunResult& result, EventKind kind);

    EventKind kind() const { return m_kind; }
    const Event& operator[](std::size_t index) const { return *m_events[index]; }

    /// What to draw. The work grows with the width, and only by a logarithm with the number of events.
    std::vector<TimelineBar> bars(const TimeWindow& window) const;

private:
    EventKind m_kind;
    std::vector<const Event*> m_events;
};

/// A round step, 1, 2 or 5 times a power of ten, that keeps ticks at least `spacing` pixels apart.
double tickStep(const TimeWindow& window, double spacing);

/// A tick's time, with the digits that tell it from its neighbours.
std::string tickLabel(double time, double step, double largest);

} // namespace kiln
