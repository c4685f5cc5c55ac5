#pragma once

#include "core/formats/trace_tracks.h"
#include "widgets/timeline/time_window.h"

namespace kiln {

/// What an event is drawn as.
enum class Hue : std::uint8_t { Kernel, Write, Read, Copy, Other, HostWork, HostWait };
constexpr std::size_t hueCount = 7;

/// Nanoseconds, by hue.
using HueTimes = std::array<std::int64_t, hueCount>;

/// One event, or several that are too small to tell apart.
struct Bar
{
    std::size_t first = 0; ///< in the strip
    std::size_t count = 1;
    std::int64_t start = 0, end = 0;
    HueTimes busy{};
};

/// Events in order of time, none of which overlaps another. Its queries take logarithmic time.
class Strip
{
public:
    /// Events narrower than this many pixels are folded.
    static constexpr double narrowest = 3;

    /// `hues` are by label. They and the events must outlive the strip.
    Strip(Track positions, std::span<const Event> events, std::span<const Hue> hues);

    /// Only the events whose label is marked.
    Strip filtered(const std::vector<bool>& isShown) const;

    std::size_t size() const { return m_positions.size(); }
    const Event& operator[](std::size_t index) const { return m_events[m_positions[index]]; }
    std::uint32_t positionAt(std::size_t index) const { return m_positions[index]; }
    const Event& eventAt(std::uint32_t position) const { return m_events[position]; }

    /// How many of its events come before the one at a position, which it need not hold.
    std::size_t rankOf(std::uint32_t position) const;
    bool holds(std::uint32_t position) const;
    std::size_t firstEndingAfter(double time) const;
    std::optional<std::size_t> nearest(double time) const;
    /// The number of events that lie in a span, wholly or in part.
    std::size_t countIn(const TimeSpan& span) const;
    /// When an event's wait begins to show: once it is queued and the one before it has ended.
    std::int64_t waitsFrom(std::size_t index) const;

    /// What to draw, and the first bar past the window, whose wait may reach into it.
    std::vector<Bar> bars(const TimeWindow& window) const;

private:
    /// A place between two events, and what lies before it.
    struct Cursor
    {
        std::size_t index = 0;
        HueTimes busy{};
    };

    void step(Cursor& cursor) const;
    void skipTo(Cursor& cursor, double time) const;

    Track m_positions;
    std::span<const Event> m_events;
    std::span<const Hue> m_hues;
    // Checkpoints at regular strides of events: the end of the last event so far, and their total times. Searches run
    // in `m_ends`, which is small enough to stay in the cache.
    std::vector<double> m_ends;
    std::vector<HueTimes> m_sums;
};

} // namespace kiln
