#include "widgets/tuning/series_plot.h"

#include "widgets/common/caption.h"
#include "widgets/common/layouts.h"

#include <QMouseEvent>

namespace kiln {
namespace {

Drawing::Axis axisAround(std::vector<double> values, bool mayLog)
{
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty())
        return {};
    const auto [low, high] = std::ranges::minmax(values);
    // Only powers of ten get labels, so a logarithmic axis must span two.
    if (mayLog && low > 0 && high / low >= 60)
        return {.range = {low / 1.3, high * 1.3}, .isLogarithmic = true};
    return {Interval{std::min(low, 0.0), high}.divisible().part(low < 0 ? -0.04 : 0, 1.04)};
}

double fractionOn(const Drawing::Axis& axis, double value)
{
    return axis.isLogarithmic ? std::log(value / axis.range.low) / std::log(axis.range.high / axis.range.low)
                              : axis.range.fractionOf(value);
}

} // namespace

SeriesPlot::SeriesPlot(const QString& accessibleName)
    : m_chart(new Chart)
    , m_caption(new Caption)
{
    setAccessibleName(accessibleName);
    setMouseTracking(true);
    m_chart->setMouseTracking(true);
    auto* layout = makeColumn(this, {{m_chart, 1}});
    auto* foot = makeRow(nullptr, {m_caption}, {8, 0, 8, 0});
    layout->addLayout(foot);
}

void SeriesPlot::display(std::vector<Series> series, const QString& title, bool mayLogX)
{
    m_series = std::move(series);
    m_drawing = {};
    std::vector<double> xs, ys;
    std::vector<LegendEntry> legend;
    for (const Series& one : m_series) {
        m_drawing.lines.push_back(one.line);
        for (const QPointF& point : one.line.points) {
            xs.push_back(point.x());
            if (one.line.style != Drawing::Line::Style::TopMarks)
                ys.push_back(point.y());
        }
        if (!one.name.isEmpty() && !one.line.points.empty())
            legend.push_back({one.line.color, one.name});
    }
    m_drawing.x = axisAround(std::move(xs), mayLogX);
    m_drawing.y = axisAround(std::move(ys), true);
    m_caption->setNote(title);
    m_caption->setLegend(std::move(legend));
    setAccessibleDescription(title);
    m_chart->draw(m_drawing);
}

void SeriesPlot::resizeEvent(QResizeEvent*)
{
    m_chart->draw(m_drawing);
}

void SeriesPlot::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF pointer = m_chart->fractionAt(event->position());
    const QSizeF size = m_chart->area().size();
    double nearest = 20; // pixels
    QString text;
    for (const Series& series : m_series) {
        for (qsizetype i = 0; i < series.readOuts.size(); ++i) {
            const QPointF& point = series.line.points[i];
            const double y =
                series.line.style == Drawing::Line::Style::TopMarks ? 1 : fractionOn(m_drawing.y, point.y());
            const double distance = std::hypot((fractionOn(m_drawing.x, point.x()) - pointer.x()) * size.width(),
                                               (y - pointer.y()) * size.height());
            if (distance < nearest) {
                nearest = distance;
                text = series.readOuts[i];
            }
        }
    }
    m_caption->setReadOut(text);
}

void SeriesPlot::leaveEvent(QEvent*)
{
    m_caption->setReadOut({});
}

std::pair<double, QString> timeUnitFor(double nanoseconds)
{
    return nanoseconds < 1e6 ? std::pair(1e3, QString("µs"))
         : nanoseconds < 1e9 ? std::pair(1e6, QString("ms"))
                             : std::pair(1e9, QString("s"));
}

} // namespace kiln
