#include "widgets/buffers/charts/line_plot.h"

#include "core/model/error.h"
#include "widgets/buffers/charts/controls.h"
#include "widgets/buffers/charts/questions.h"
#include "widgets/common/chart.h"
#include "widgets/common/color_map.h"
#include "widgets/common/labels.h"

#include <numeric>

namespace kiln {
namespace {

using Bucket = query::Envelope::Bucket;
using Style = Drawing::Line::Style;

constexpr double fewestElements = 4;
constexpr std::uint32_t searchBuckets = 1024;
constexpr double never = std::numeric_limits<double>::infinity();

bool hasFinite(const Bucket& bucket)
{
    return !std::isnan(bucket.min);
}

double middleOf(const query::Envelope& asked, std::size_t bucket)
{
    return static_cast<double>(asked.first + bucket * asked.step) + static_cast<double>(asked.step - 1) / 2;
}

/// Draws up and down through each bucket, entering it at the end that is nearer to the previous point.
void trace(const query::Envelope& asked, const std::vector<Bucket>& buckets, double lastIndex, Drawing::Line& line,
           Drawing::Line& lonely)
{
    for (std::size_t i = 0; i < buckets.size(); ++i) {
        const Bucket& bucket = buckets[i];
        const double x = std::min(middleOf(asked, i), lastIndex);
        const bool isFalling = !line.points.empty() && line.points.back().y() > std::midpoint(bucket.min, bucket.max);
        line.points.emplace_back(x, isFalling ? bucket.max : bucket.min);
        if (bucket.min < bucket.max)
            line.points.emplace_back(x, isFalling ? bucket.min : bucket.max);
        // Between two gaps, a line has no length to show.
        if (hasFinite(bucket) && (i == 0 || !hasFinite(buckets[i - 1]))
            && (i + 1 == buckets.size() || !hasFinite(buckets[i + 1])))
            lonely.points.emplace_back(x, bucket.min);
    }
}

} // namespace

const Bucket* LinePlot::Outline::bucketAt(std::uint64_t element) const
{
    const std::uint64_t index = (element - asked.first) / asked.step;
    return element >= asked.first && index < answer->buckets.size() ? &answer->buckets[index] : nullptr;
}

void LinePlot::reset(std::uint64_t count)
{
    m_count = count;
    m_outlines.clear();
    m_search.reset();
    fit();
}

void LinePlot::show(const Interval& window)
{
    // The margin keeps the first and last elements off the axes.
    const auto count = static_cast<double>(m_count), margin = std::max(0.5, count / 200);
    const double whole = count - 1 + 2 * margin;
    const double length = std::min(std::max(window.high - window.low, fewestElements), whole);
    const double low = std::max(std::min(window.low, whole - margin - length), -margin);
    m_window = {low, low + length};
}

void LinePlot::fit()
{
    show({0, 2 * static_cast<double>(m_count)});
}

void LinePlot::zoom(double factor, double about)
{
    show(m_window.zoomed(std::min(factor, std::max((m_window.high - m_window.low) / fewestElements, 1.0)), about));
}

void LinePlot::pan(double fraction)
{
    show(m_window.moved(fraction));
}

void LinePlot::reveal(std::uint64_t element)
{
    if (const double at = fractionOf(element); at < 0.02 || at > 0.98)
        pan(at - 0.5);
}

std::uint64_t LinePlot::elementAt(double fraction) const
{
    return std::min(static_cast<std::uint64_t>(std::max(m_window.at(fraction) + 0.5, 0.0)), m_count - 1);
}

void LinePlot::search(QPointF fraction, QPointF reach, const std::function<void(Position)>& found)
{
    // The marks along the top and bottom edges stand for infinities and NaN.
    const auto distance = [values = m_values, y = fraction.y(), edge = 2 * reach.y()](const Bucket& bucket) {
        if ((bucket.nan > 0 && y <= edge) || (bucket.infinite > 0 && y >= 1 - edge))
            return -1.0;
        double least = 2; // any bucket will do if there is no better
        for (const double end : {bucket.min, bucket.max})
            least = std::fmin(least, std::abs(values.fractionOf(end) - y));
        return least;
    };
    double least = never;
    for (const Outline& outline : m_outlines) {
        const std::uint64_t step = outline.asked.step, last = elementAt(fraction.x() + reach.x());
        for (std::uint64_t at = elementAt(fraction.x() - reach.x()) / step * step; at <= last; at += step) {
            const Bucket* bucket = outline.bucketAt(at);
            const double away = bucket ? distance(*bucket) + std::abs(fractionOf(at) - fraction.x()) : never;
            if (away < least) {
                least = away;
                m_search = {{outline.asked.source, outline.asked.component, at, step, 1}, distance, found};
            }
        }
    }
}

void LinePlot::refreshSearch(const PlotRound& round)
{
    while (m_search) {
        query::Envelope& within = m_search->within;
        if (within.step == 1 && within.buckets == 1) {
            const Search ended = std::move(*m_search);
            m_search.reset();
            return ended.found({ended.within.first, ended.within.component});
        }
        if (within.buckets == 1) {
            const std::uint64_t size = std::exchange(within.step, (within.step - 1) / searchBuckets + 1);
            within.buckets = static_cast<std::uint32_t>((size - 1) / within.step + 1);
        }
        const auto answer = round.questions.need(within);
        if (!answer)
            return;
        const auto nearest = std::ranges::min_element(answer->buckets, {}, m_search->distance);
        within.first += static_cast<std::uint64_t>(nearest - answer->buckets.begin()) * within.step;
        within.buckets = 1;
    }
}

Interval LinePlot::visibleValues() const
{
    Interval values{never, -never};
    for (const Outline& outline : m_outlines) {
        for (const Bucket& bucket : outline.answer->buckets)
            values = {std::fmin(values.low, bucket.min), std::fmax(values.high, bucket.max)};
    }
    return values;
}

void LinePlot::refresh(const PlotRound& round, const std::vector<std::uint32_t>& components,
                       const std::optional<Interval>& typedRange)
{
    // One element beyond each side carries the line to the edge. The chart's area would be a poor measure of the
    // buckets, as it depends on the labels, and so on the answer.
    const std::uint64_t from = std::max<std::uint64_t>(elementAt(0), 1) - 1,
                        to = std::min(elementAt(1) + 1, m_count - 1);
    const std::uint64_t step = (to - from) / static_cast<std::uint64_t>(std::max(round.chart.width(), 16)) + 1;
    const std::uint64_t first = from / step * step;
    std::vector<Outline> outlines;
    for (const std::uint32_t component : components) {
        const query::Envelope asked{round.data.source, component, first, step,
                                    static_cast<std::uint32_t>((to - first) / step + 1)};
        if (auto answer = round.questions.need(asked))
            outlines.push_back({asked, std::move(answer)});
    }
    const bool isCurrent = outlines.size() == components.size();
    if (isCurrent)
        m_outlines = std::move(outlines);
    refreshSearch(round);

    const Interval values = visibleValues();
    const bool hasValues = values.low <= values.high;
    const double margin = std::max(0.05, 9.0 / std::max(round.chart.height() - 44, 30)); // room for the edges' marks
    m_values = typedRange.value_or(hasValues ? values.divisible().padded(margin) : Interval());
    const auto& parts = round.data.layout.type.components;
    const bool isWhole = std::ranges::none_of(components, [&](std::uint32_t i) { return isFloating(parts[i].scalar); });
    Drawing drawing{.x = {m_window, true}, .y = {m_values, isWhole && m_values.halfLength() >= 0.5}};
    std::vector<LegendEntry> legend;
    Drawing::Line nans{{}, nanColor, Style::BottomMarks}, infinities{{}, infinityColor, Style::TopMarks};
    std::uint64_t nan = 0, infinite = 0;
    for (std::size_t i = 0; i < m_outlines.size(); ++i) {
        const auto& [asked, answer] = m_outlines[i];
        const auto last = static_cast<double>(m_count - 1);
        const double pixels = round.chart.width() * static_cast<double>(asked.step) / (m_window.high - m_window.low);
        const Style style = pixels >= 7 && asked.step == 1 ? Style::Dotted : Style::Plain;
        const QColor color = seriesColor(i);
        if (parts.size() > 1 && asked.component < parts.size())
            legend.push_back({color, componentName(round.data.layout, asked.component)});
        Drawing::Line line{{}, color, style}, lonely{{}, color, Style::Dots};
        trace(asked, answer->buckets, last, line, lonely);
        drawing.lines.push_back(std::move(line));
        drawing.lines.push_back(std::move(lonely));
        for (std::size_t b = 0; b < answer->buckets.size(); ++b) {
            const Bucket& bucket = answer->buckets[b];
            nan += bucket.nan;
            infinite += bucket.infinite;
            if (bucket.nan > 0)
                nans.points.emplace_back(std::min(middleOf(asked, b), last), 0);
            if (bucket.infinite > 0)
                infinities.points.emplace_back(std::min(middleOf(asked, b), last), 0);
        }
    }
    for (Drawing::Line* marks : {&nans, &infinities}) {
        std::ranges::sort(marks->points, {}, &QPointF::x);
        marks->points.erase(std::unique(marks->points.begin(), marks->points.end()), marks->points.end());
        drawing.lines.push_back(std::move(*marks));
    }
    if (round.mark)
        drawing.cursor = static_cast<double>(round.mark->element);
    round.chart.draw(drawing);

    const std::vector<LegendEntry> notFinite = notFiniteLegend(nan, infinite);
    legend.insert(legend.begin(), notFinite.begin(), notFinite.end());
    round.caption.setLegend(std::move(legend));
    round.caption.setNote(isCurrent && !hasValues ? QObject::tr("No number here is finite") : QString());
    refreshReadOut(round);
}

void LinePlot::refreshReadOut(const PlotRound& round) const
{
    std::optional<Position> position = round.mark;
    if (round.pointer && !m_outlines.empty()) {
        const std::uint64_t element = elementAt(round.pointer->x());
        const double y = m_values.at(round.pointer->y());
        const Outline& nearest = *std::ranges::min_element(m_outlines, {}, [&](const Outline& outline) {
            const Bucket* bucket = outline.bucketAt(element);
            return bucket && hasFinite(*bucket) ? std::abs(std::clamp(y, bucket->min, bucket->max) - y) : never;
        });
        const query::Envelope& asked = nearest.asked;
        const auto& parts = round.data.layout.type.components;
        if (const Bucket* bucket = nearest.bucketAt(element);
            bucket && asked.step > 1 && asked.component < parts.size()) {
            const std::uint64_t first = element / asked.step * asked.step;
            QStringList facts;
            if (hasFinite(*bucket))
                facts << QObject::tr("%1 to %2").arg(bucket->min, 0, 'g', 7).arg(bucket->max, 0, 'g', 7);
            for (const LegendEntry& entry : notFiniteLegend(bucket->nan, bucket->infinite))
                facts << entry.text;
            const std::string range = fmt::format("[{}…{}]", first, std::min(first + asked.step, m_count) - 1);
            return round.caption.setReadOut(qt(joinPlace(range, parts[asked.component].name)) + ": "
                                            + facts.join(", "));
        }
        position = {element, asked.component};
    }
    if (!position)
        round.caption.setReadOut({});
    else if (const auto reading = readNumber(round.questions, round.data, *position))
        round.caption.setReadOut(reading->text);
}

} // namespace kiln
