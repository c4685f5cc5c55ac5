#include "widgets/buffers/charts/scatter_plot.h"

#include "core/model/text.h"
#include "widgets/buffers/charts/questions.h"
#include "widgets/common/chart.h"
#include "widgets/common/color_map.h"
#include "widgets/common/labels.h"

namespace kiln {
namespace {

constexpr int cellPixels = 4;

Interval rangeOf(const query::Scatter::Axis& axis)
{
    return {axis.low, axis.high};
}

QString pointsText(std::uint32_t count)
{
    const QString text = qt(plural(count, "point"));
    return count == std::numeric_limits<std::uint32_t>::max() ? QObject::tr("at least %1").arg(text) : text;
}

QImage imageOf(const query::Scatter& asked, const std::vector<std::uint32_t>& counts, std::uint32_t most)
{
    std::array<QRgb, 32> shades;
    for (std::size_t i = 0; i < shades.size(); ++i)
        shades[i] = blend(seriesColor(0), seriesColor(1), static_cast<double>(i) / (shades.size() - 1)).rgb();
    const double scale = most > 1 ? (shades.size() - 0.5) / std::log(most) : 0;
    QImage image(static_cast<int>(asked.x.cells), static_cast<int>(asked.y.cells), QImage::Format_ARGB32_Premultiplied);
    const std::uint32_t* count = counts.data();
    for (int y = image.height() - 1; y >= 0; --y) {
        for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(image.scanLine(y)), asked.x.cells)) {
            pixel = *count == 0 ? 0 : shades[static_cast<std::size_t>(std::log(*count) * scale)];
            ++count;
        }
    }
    return image;
}

} // namespace

void ScatterPlot::zoom(double factor, QPointF about)
{
    m_x = m_shownX = m_shownX.zoomed(factor, about.x());
    m_y = m_shownY = m_shownY.zoomed(factor, about.y());
}

void ScatterPlot::pan(QPointF fraction)
{
    m_x = m_shownX = m_shownX.moved(fraction.x()).divisible();
    m_y = m_shownY = m_shownY.moved(fraction.y()).divisible();
}

void ScatterPlot::refresh(const PlotRound& round, const Series& x, const Series& y)
{
    const auto xSummary = round.questions.need(query::Summary{x.source, x.component});
    const auto ySummary = round.questions.need(query::Summary{y.source, y.component});
    if (xSummary && ySummary) {
        const auto whole = [](const Statistics& summary) {
            const Interval range{summary.min.real(), summary.max.real()};
            return std::isnan(range.low) ? Interval() : range.divisible().padded(0.04);
        };
        m_shownX = m_x.value_or(whole(*xSummary));
        m_shownY = m_y.value_or(whole(*ySummary));
        const auto axis = [](const Series& series, const Interval& range, int pixels) {
            return query::Scatter::Axis{series.source, series.component, range.low, range.high,
                                        static_cast<std::uint32_t>(std::max(pixels / cellPixels, 4))};
        };
        // Roughly the chart's area, whose exact size depends on the labels.
        const query::Scatter asked{axis(x, m_shownX, round.chart.width() - 50),
                                   axis(y, m_shownY, round.chart.height() - 26)};
        if (auto answer = round.questions.need(asked)) {
            m_asked = asked;
            m_answer = std::move(answer);
        }
        const std::uint64_t lost = xSummary->nan + xSummary->infinite + ySummary->nan + ySummary->infinite;
        round.caption.setNote(lost > 0 ? QObject::tr("Not drawn: %1 NaN or infinite").arg(qt(formatCount(lost)))
                                       : QString());
    }

    Drawing drawing{.x = {m_shownX, x.isWhole && m_shownX.halfLength() >= 0.5},
                    .y = {m_shownY, y.isWhole && m_shownY.halfLength() >= 0.5}};
    std::vector<LegendEntry> legend;
    if (m_answer && !m_answer->counts.empty()) {
        const std::uint32_t most = std::ranges::max(m_answer->counts);
        drawing.raster = {imageOf(m_asked, m_answer->counts, most), rangeOf(m_asked.x), rangeOf(m_asked.y)};
        if (most > 1)
            legend = {{seriesColor(0), pointsText(1)}, {seriesColor(1), pointsText(most)}};
    }
    round.caption.setLegend(std::move(legend));

    QString readOut;
    if (round.mark && round.mark->element < round.data.layout.count()) {
        const auto other = round.questions.need(query::Envelope{x.source, x.component, round.mark->element, 1, 1});
        const auto own = readNumber(round.questions, round.data, {round.mark->element, y.component});
        if (own && other && !other->buckets.empty() && std::isfinite(own->value + other->buckets.front().min)) {
            const QPointF point(other->buckets.front().min, own->value);
            drawing.lines.push_back({{point}, round.chart.palette().text().color(), Drawing::Line::Style::Dots});
            drawing.cursor = point.x();
        }
        readOut = own ? own->text : QString();
    }
    round.chart.draw(drawing);
    round.caption.setReadOut(round.pointer && m_answer ? describe(*round.pointer) : readOut);
}

QString ScatterPlot::describe(QPointF fraction) const
{
    const auto cellOf = [](const query::Scatter::Axis& axis, double value) {
        return std::floor(rangeOf(axis).fractionOf(value) * axis.cells);
    };
    const auto text = [](const query::Scatter::Axis& axis, double cell) {
        const Interval range = rangeOf(axis).part(cell / axis.cells, (cell + 1) / axis.cells);
        const double step = range.divisible().halfLength();
        return QObject::tr("%1 to %2").arg(scaleLabel(range.low, step), scaleLabel(range.high, step));
    };
    const double column = cellOf(m_asked.x, m_shownX.at(fraction.x())),
                 row = cellOf(m_asked.y, m_shownY.at(fraction.y()));
    if (column < 0 || row < 0 || column >= m_asked.x.cells || row >= m_asked.y.cells)
        return {};
    return QObject::tr("x %1, y %2: %3")
        .arg(text(m_asked.x, column), text(m_asked.y, row),
             pointsText(m_answer->counts.at(static_cast<std::size_t>(row * m_asked.x.cells + column))));
}

} // namespace kiln
