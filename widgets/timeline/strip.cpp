#include "widgets/timeline/strip.h"

#include <cmath>

namespace kiln {
namespace {

constexpr std::size_t stride = 16;

} // namespace

Strip::Strip(Track positions, std::span<const Event> events, std::span<const Hue> hues)
    : m_positions(std::move(positions))
    , m_events(events)
    , m_hues(hues)
{
    m_ends.reserve(size() / stride);
    m_sums.reserve(size() / stride);
    for (Cursor cursor; cursor.index < size();) {
        step(cursor);
        if (cursor.index % stride == 0) {
            m_ends.push_back(static_cast<double>((*this)[cursor.index - 1].ended));
            m_sums.push_back(cursor.busy);
        }
    }
}

Strip Strip::filtered(const std::vector<bool>& isShown) const
{
    Track kept;
    std::ranges::copy_if(m_positions, std::back_inserter(kept),
                         [&](std::uint32_t position) { return isShown[m_events[position].label]; });
    kept.shrink_to_fit();
    return {std::move(kept), m_events, m_hues};
}

void Strip::step(Cursor& cursor) const
{
    const Event& event = (*this)[cursor.index++];
    cursor.busy[static_cast<std::size_t>(m_hues[event.label])] += event.duration();
}

/// Moves the cursor past all events that have ended by `time`.
void Strip::skipTo(Cursor& cursor, double time) const
{
    if (const std::size_t next = cursor.index / stride; next < m_ends.size() && m_ends[next] <= time) {
        // The goal is seldom far, so the search widens from here before it narrows.
        std::size_t reach = 1;
        while (next + reach < m_ends.size() && m_ends[next + reach] <= time)
            reach *= 2;
        const auto near = std::span(m_ends).first(std::min(next + reach, m_ends.size())).subspan(next + 1);
        const auto last = next + static_cast<std::size_t>(std::ranges::upper_bound(near, time) - near.begin());
        cursor = {(last + 1) * stride, m_sums[last]};
    }
    while (cursor.index < size() && static_cast<double>((*this)[cursor.index].ended) <= time)
        step(cursor);
}

std::size_t Strip::rankOf(std::uint32_t position) const
{
    const auto order = [&](std::uint32_t i) { return std::tuple(m_events[i].started, m_events[i].ended, i); };
    return static_cast<std::size_t>(std::ranges::lower_bound(m_positions, order(position), {}, order)
                                    - m_positions.begin());
}

bool Strip::holds(std::uint32_t position) const
{
    const std::size_t rank = rankOf(position);
    return rank < size() && m_positions[rank] == position;
}

std::size_t Strip::firstEndingAfter(double time) const
{
    Cursor cursor;
    skipTo(cursor, time);
    return cursor.index;
}

std::optional<std::size_t> Strip::nearest(double time) const
{
    if (size() == 0)
        return std::nullopt;
    const std::size_t next = firstEndingAfter(time);
    if (next == 0 || next == size())
        return std::min(next, size() - 1);
    const double sinceLast = time - static_cast<double>((*this)[next - 1].ended);
    return static_cast<double>((*this)[next].started) - time <= sinceLast ? next : next - 1;
}

std::size_t Strip::countIn(const TimeSpan& span) const
{
    std::size_t end = firstEndingAfter(span.end);
    if (end < size() && static_cast<double>((*this)[end].started) < span.end)
        ++end;
    return end - std::min(firstEndingAfter(span.start), end);
}

std::int64_t Strip::waitsFrom(std::size_t index) const
{
    const std::int64_t queued = (*this)[index].queued;
    return index == 0 ? queued : std::max(queued, (*this)[index - 1].ended);
}

std::vector<Bar> Strip::bars(const TimeWindow& window) const
{
    const double cell = narrowest * window.perPixel();
    std::vector<Bar> bars;
    Cursor cursor;
    skipTo(cursor, window.start - cell);
    while (cursor.index < size() && (bars.empty() || static_cast<double>(bars.back().start) <= window.end)) {
        const Cursor before = cursor;
        const Event& event = (*this)[cursor.index];
        step(cursor);
        // Cells are fixed in time, not on the screen, so that panning does not make them shimmer.
        if (static_cast<double>(event.duration()) < cell)
            skipTo(cursor, (std::floor(static_cast<double>(event.ended) / cell) + 1) * cell);
        Bar& bar = bars.emplace_back(
            Bar{before.index, cursor.index - before.index, event.started, (*this)[cursor.index - 1].ended});
        std::ranges::transform(cursor.busy, before.busy, bar.busy.begin(), std::minus());
    }
    return bars;
}

} // namespace kiln
