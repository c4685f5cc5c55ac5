#include "widgets/timeline/timeline_state.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "widgets/timeline/event_text.h"

#include <utility>

namespace kiln {
namespace {

constexpr double shortestView = 10; // nanoseconds

/// The last bar needs room for its label.
TimeSpan withMargins(const TimeSpan& span)
{
    return span.part(-0.02, 1.14);
}

TimeSpan spanOf(const Event& event)
{
    return TimeSpan::between(event.started, event.ended);
}

} // namespace

void TimelineState::setRun(std::shared_ptr<const FinishedRun> run)
{
    m_run = std::move(run);
    prepare();
}

void TimelineState::setFilter(std::string filter)
{
    m_filter = std::move(filter);
    prepare();
}

void TimelineState::prepare()
{
    m_indexTask.cancel();
    if (!m_run) {
        m_fit = Fit::Steps;
        m_failure.clear();
        return take(nullptr, nullptr);
    }
    auto known = m_index && &m_index->run() == m_run.get() ? m_index : nullptr;
    using Prepared = std::pair<std::shared_ptr<const TimelineIndex>, std::shared_ptr<const FilteredRows>>;
    const auto work = [known, run = m_run, filter = m_filter](const TaskContext&) {
        const auto index = known ? known : std::make_shared<TimelineIndex>(run);
        return Prepared(index, trimmed(filter).empty() ? nullptr : std::make_shared<FilteredRows>(*index, filter));
    };
    m_indexTask = m_indexing.run(work, [this](Prepared prepared, const Outcome& outcome) {
        m_failure = outcome.text();
        take(std::move(prepared.first), std::move(prepared.second));
    });
    emit contentChanged();
    emit changed();
}

void TimelineState::take(std::shared_ptr<const TimelineIndex> index, std::shared_ptr<const FilteredRows> filtered)
{
    std::swap(m_index, index);
    std::swap(m_filtered, filtered);
    if (m_index != index) {
        m_selection.reset();
        m_linksTask.cancel();
        m_textTask.cancel();
        m_links = {};
        m_range.reset();
    }
    if (m_index && m_index != index) {
        // Builds take a different time in each run, so a view among the steps moves with them.
        if (!m_fit && index && m_view.overlaps(index->steps())) {
            m_view = m_view.moved(m_index->firstStart() - index->firstStart());
            if (!m_view.overlaps(m_index->steps()))
                m_fit = Fit::Steps;
        }
        place(m_fit ? withMargins(m_fit == Fit::All ? m_index->whole() : m_index->steps()) : m_view);
    }
    // Even freeing millions of events takes longer than a frame.
    m_indexing.post([index = std::move(index), filtered = std::move(filtered)](const std::stop_token&) {});
    emit contentChanged();
    emit changed();
}

const Strip& TimelineState::shown(std::size_t row) const
{
    return m_filtered ? m_filtered->strips[row] : m_index->rows()[row].strip;
}

TimeSpan TimelineState::limits() const
{
    const TimeSpan all = withMargins(m_index->whole());
    return {all.start, std::max(all.end, all.start + shortestView)};
}

void TimelineState::place(TimeSpan view)
{
    const TimeSpan all = limits();
    const double length = std::min(std::max(view.length(), shortestView), all.length());
    const double start = std::max(std::min(view.at(0.5) - length / 2, all.end - length), all.start);
    m_view = {start, start + length};
}

void TimelineState::setView(const TimeSpan& view)
{
    m_fit.reset();
    place(view);
    emit changed();
}

void TimelineState::zoom(double factor, double about)
{
    factor = std::min(factor, m_view.length() / shortestView);
    setView(m_view.part(about - about / factor, about + (1 - about) / factor));
}

void TimelineState::fit(Fit fit)
{
    m_fit = fit;
    place(withMargins(fit == Fit::All ? m_index->whole() : m_index->steps()));
    emit changed();
}

void TimelineState::zoomToSelection()
{
    if (m_range || m_selection)
        setView((m_range ? *m_range : spanOf(m_index->eventOf(*m_selection))).part(-0.15, 1.15));
}

void TimelineState::select(const std::optional<Pick>& pick)
{
    m_linksTask.cancel();
    m_selection = pick;
    m_links = {};
    emit changed();
    if (!pick)
        return;
    const auto work = [index = m_index, picked = *pick](const TaskContext&) { return index->linksOf(picked); };
    m_linksTask = m_details.run(work, [this](Links links) {
        m_links = std::move(links);
        emit changed();
    });
    emit selected();
}

std::optional<Pick> TimelineState::neighbour(int along, int across) const
{
    const auto rows = std::ssize(m_index->rows());
    if (!m_selection) {
        // The first command in view, and a host span only if there is none.
        std::optional<Pick> first;
        for (std::size_t row = m_index->rows().size();
             row-- > 0 && !(m_index->rows()[row].kind == TimelineIndex::Row::Kind::Host && first);) {
            const Strip& strip = shown(row);
            if (strip.size() == 0)
                continue;
            const std::size_t next = std::min(strip.firstEndingAfter(m_view.start), strip.size() - 1);
            const auto order = [&](const Event& event) {
                return std::pair(!spanOf(event).overlaps(m_view), event.started);
            };
            if (!first || order(strip[next]) <= order(m_index->eventOf(*first)))
                first = {row, strip.positionAt(next)};
        }
        return first;
    }
    const auto [row, position] = *m_selection;
    if (along != 0) {
        const Strip& strip = shown(row);
        const std::size_t rank = strip.rankOf(position);
        const std::size_t next = along < 0 ? rank - 1 : rank + (strip.holds(position) ? 1 : 0);
        return next < strip.size() ? Pick{row, strip.positionAt(next)} : m_selection;
    }
    const double time = spanOf(m_index->eventOf(*m_selection)).at(0.5);
    for (auto other = static_cast<std::ptrdiff_t>(row) + across; other >= 0 && other < rows; other += across) {
        const auto next = static_cast<std::size_t>(other);
        if (const auto nearest = shown(next).nearest(time))
            return Pick{next, shown(next).positionAt(*nearest)};
    }
    return m_selection;
}

void TimelineState::stepSelection(int along, int across)
{
    const std::optional<Pick> next = neighbour(along, across);
    if (!next)
        return;
    if (const TimeSpan span = spanOf(m_index->eventOf(*next)); !span.overlaps(m_view.part(0.01, 0.99)))
        setView(m_view.moved(span.start - m_view.at(0.3)));
    select(next);
}

void TimelineState::setRange(const std::optional<TimeSpan>& range)
{
    m_range = range;
    emit changed();
}

void TimelineState::measureSelection()
{
    if (!m_selection)
        return;
    const TimeSpan own = spanOf(m_index->eventOf(*m_selection));
    const TimeSpan old = m_range.value_or(own);
    setRange(TimeSpan{std::min(own.start, old.start), std::max(own.end, old.end)});
}

void TimelineState::describe(const Pick& pick, std::function<void(const std::string&)> done)
{
    const auto work = [index = m_index, pick](const TaskContext&) { return describeEvent(*index, pick); };
    m_textTask = m_details.run(work, std::move(done));
}

} // namespace kiln
