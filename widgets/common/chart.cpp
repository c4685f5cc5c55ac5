#include "widgets/common/chart.h"

#include "widgets/common/column_raster.h"
#include "widgets/common/style/theme.h"

#include <qcustomplot.h>

#include <array>

namespace kiln {
namespace {

constexpr std::size_t mostOutlinedBars = 100;

QString wholeLabel(double value)
{
    return std::abs(value) < 1e15 ? QLocale(QLocale::English).toString(std::llround(value)) : QString::number(value);
}

class Ticker : public QCPAxisTicker
{
public:
    Ticker(double unit, bool isWhole)
        : m_unit(unit)
        , m_isWhole(isWhole)
    {
    }

protected:
    double getTickStep(const QCPRange& range) override
    {
        const double least = range.size() / tickCount();
        const double power = std::pow(10, std::floor(std::log10(least)));
        m_step = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
        if (m_isWhole)
            m_step = std::max(m_step, 1.0);
        return m_step;
    }

    QString getTickLabel(double tick, const QLocale&, QChar, int) override
    {
        return m_isWhole && std::abs(tick) < 1e15 ? wholeLabel(tick) : scaleLabel(tick * m_unit, m_step * m_unit);
    }

private:
    double m_unit;
    bool m_isWhole;
    double m_step = 1;
};

class LogTicker : public QCPAxisTickerLog
{
protected:
    QString getTickLabel(double tick, const QLocale&, QChar, int) override
    {
        return tick < 1 ? QString::number(tick) : wholeLabel(tick);
    }
};

/// QPainter draws wrongly with points that are very far outside the chart.
double nearby(double value, const Interval& range)
{
    return std::isnan(value) ? value : std::clamp(value, range.at(-100), range.at(100));
}

/// Whether smooth strokes would be slow to draw, or would only blur into one another.
bool isCrowded(const Drawing& drawing, const QWidget& chart)
{
    constexpr double mostInk = 60'000; // device pixels
    const Interval ys = drawing.y.range.divisible();
    double ink = 0;
    for (const Drawing::Line& line : drawing.lines) {
        if (line.style != Drawing::Line::Style::Plain && line.style != Drawing::Line::Style::Dotted)
            continue;
        if (std::ssize(line.points) > chart.width())
            return true;
        for (std::size_t i = 1; i < line.points.size(); ++i) {
            const double rise = ys.fractionOf(line.points[i].y()) - ys.fractionOf(line.points[i - 1].y());
            ink += std::isnan(rise) ? 0 : std::min(std::abs(rise), 1.0) * chart.height();
        }
    }
    return ink * std::pow(chart.devicePixelRatioF(), 2) > mostInk;
}

void styleGraph(QCPGraph& graph, Drawing::Line::Style style, const QColor& color)
{
    using Style = Drawing::Line::Style;
    const bool isJoined = style == Style::Plain || style == Style::Dotted;
    graph.setAdaptiveSampling(false);
    // QCustomPlot draws a pen of exactly 1 as one device pixel, which is quick but faint at 200%.
    graph.setPen(QPen(color, graph.parentPlot()->devicePixelRatioF() > 1 ? 1.01 : 1));
    graph.setLineStyle(isJoined ? QCPGraph::lsLine : QCPGraph::lsNone);
    if (style == Style::Dotted || style == Style::Dots) {
        graph.setScatterStyle({QCPScatterStyle::ssDisc, color, 4});
    } else if (!isJoined) {
        graph.setAntialiasedScatters(false);
        graph.setScatterStyle({QCPScatterStyle::ssSquare, color, color, 5});
    }
}

} // namespace

/// QCustomPlot's own pixmap item scales the whole picture first, which has no bound while zooming in.
class Chart::RasterLayer : public QCPLayerable
{
public:
    using QCPLayerable::QCPLayerable;

    QImage image;
    QRectF place; ///< in fractions of the area, from its top left

protected:
    QRect clipRect() const override { return parentPlot()->axisRect()->rect(); }
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }

    void draw(QCPPainter* painter) override
    {
        const QRectF shown = place & QRectF(0, 0, 1, 1);
        if (image.isNull() || shown.isEmpty())
            return;
        const QRectF area = clipRect();
        const auto toArea = QTransform::fromTranslate(area.x(), area.y()).scale(area.width(), area.height());
        const auto toImage = QTransform::fromScale(image.width() / place.width(), image.height() / place.height())
                                 .translate(-place.x(), -place.y());
        painter->drawImage(toArea.mapRect(shown), image, toImage.mapRect(shown));
    }
};

/// Lines and bars that are too many or too tall for QPainter. They are in the axes' units.
class Chart::CrowdLayer : public QCPLayerable
{
public:
    using QCPLayerable::QCPLayerable;

    std::vector<std::pair<QColor, QVector<QCPGraphData>>> lines;
    Drawing::Bars bars;

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }

    void draw(QCPPainter* painter) override
    {
        if (lines.empty() && bars.tops.empty())
            return;
        const QRect area = parentPlot()->axisRect()->rect();
        const auto pixelOf = [&](double x, double y) {
            return QPointF(parentPlot()->xAxis->coordToPixel(x), parentPlot()->yAxis->coordToPixel(y)) - area.topLeft();
        };
        ColumnRaster raster(area.size());
        raster.begin(bars.color);
        for (const QPointF& top : bars.tops)
            raster.addBox(pixelOf(top.x() - bars.width / 2, top.y()),
                          {pixelOf(top.x() + bars.width / 2, top.y()).x(), static_cast<double>(area.height())});
        for (const auto& [color, points] : lines) {
            raster.begin(color);
            for (qsizetype i = 1; i < points.size(); ++i) {
                const QCPGraphData &from = points[i - 1], &to = points[i];
                if (!std::isnan(from.value) && !std::isnan(to.value))
                    raster.addLine(pixelOf(from.key, from.value), pixelOf(to.key, to.value));
            }
        }
        painter->drawImage(area, raster.image());
    }
};

Chart::Chart(QWidget* parent)
    : QWidget(parent)
    , m_plot(new QCustomPlot(this))
    , m_raster(new RasterLayer(m_plot, "main"))
    , m_crowd(new CrowdLayer(m_plot, "main"))
{
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->setPlottingHint(QCP::phFastPolylines);
    m_plot->axisRect()->setMinimumMargins({8, 7, 12, 4});
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setSubTicks(false);
        axis->setTickLength(0, 3);
        axis->setTickLabelPadding(2);
        axis->setPadding(axis == m_plot->xAxis ? 1 : 5);
    }
    followTheme(this, [this] { restyle(); });
}

void Chart::restyle()
{
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    m_plot->setBackground(colors().base);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setBasePen(colors().border);
        axis->setTickPen(colors().border);
        axis->setTickLabelColor(colors().muted);
        axis->setTickLabelFont(small);
        axis->grid()->setPen(colors().line);
        axis->grid()->setZeroLinePen(colors().border);
    }
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

double Chart::setAxis(QCPAxis& axis, const Drawing::Axis& wanted)
{
    // QCustomPlot refuses ranges beyond about 1e±250.
    const Interval range = wanted.range.divisible();
    const double unit = range.magnitude() > 1e200 ? 1e200 : range.magnitude() < 1e-200 ? 1e-200 : 1;
    axis.setScaleType(QCPAxis::stLinear);
    axis.setRange(range.low / unit, range.high / unit);
    if (wanted.isLogarithmic) {
        axis.setScaleType(QCPAxis::stLogarithmic);
        axis.setTicker(QSharedPointer<LogTicker>::create());
    } else {
        axis.setTicker(QSharedPointer<Ticker>::create(unit, wanted.isWhole));
    }
    const QFontMetrics metrics(axis.tickLabelFont());
    const double far = range.magnitude();
    const QString longest = wanted.isWhole ? wholeLabel(-far) : scaleLabel(-far / 1.1111111111, range.halfLength() / 4);
    const int ticks = axis.orientation() == Qt::Horizontal ? (width() - 60) / (metrics.horizontalAdvance(longest) + 16)
                                                           : (height() - 24) / (metrics.height() + 8);
    axis.ticker()->setTickCount(std::clamp(ticks, wanted.isLogarithmic ? 2 : 3, 10));
    return unit;
}

void Chart::draw(const Drawing& drawing)
{
    using Style = Drawing::Line::Style;
    const Interval xs = drawing.x.range.divisible(), ys = drawing.y.range.divisible();
    const double xUnit = setAxis(*m_plot->xAxis, drawing.x), yUnit = setAxis(*m_plot->yAxis, drawing.y);
    const double pixel = 1.0 / std::max(height() - 28, 20); // as a fraction of the area's height
    m_plot->clearPlottables();
    m_plot->clearItems();
    m_crowd->lines.clear();
    m_crowd->bars = {};

    const double share = drawing.bars.width / 2 / xs.halfLength();
    Drawing::Bars bars{{}, std::min(share, 200.0) * m_plot->xAxis->range().size(), drawing.bars.color};
    const double least = drawing.y.isLogarithmic ? 0 : ys.at(2.5 * pixel);
    for (const QPointF& top : drawing.bars.tops) {
        if (top.y() > 0)
            bars.tops.emplace_back(top.x() / xUnit, std::max(top.y(), least) / yUnit);
    }
    if (share * width() < 6 || bars.tops.size() > mostOutlinedBars) {
        m_crowd->bars = std::move(bars);
    } else if (!bars.tops.empty()) {
        auto* outlined = new QCPBars(m_plot->xAxis, m_plot->yAxis);
        outlined->setWidth(bars.width);
        outlined->setBaseValue(ys.low / yUnit);
        outlined->setBrush(bars.color);
        outlined->setPen(bars.color.darker(125));
        outlined->setAntialiased(false);
        for (const QPointF& top : bars.tops)
            outlined->addData(top.x(), top.y());
    }
    const bool hasCrowd = isCrowded(drawing, *this);
    for (const Drawing::Line& line : drawing.lines) {
        QVector<QCPGraphData> points;
        points.reserve(std::ssize(line.points));
        for (const QPointF& point : line.points) {
            const double y = line.style == Style::TopMarks    ? ys.at(1 - 4 * pixel)
                           : line.style == Style::BottomMarks ? ys.at(4 * pixel)
                                                              : nearby(point.y(), ys);
            points.append({nearby(point.x(), xs) / xUnit, y / yUnit});
        }
        Style style = line.style;
        if (hasCrowd && (style == Style::Plain || style == Style::Dotted)) {
            m_crowd->lines.emplace_back(line.color, points);
            if (std::exchange(style, Style::Dots) == Style::Plain)
                continue;
        }
        QCPGraph* graph = m_plot->addGraph();
        graph->data()->set(points, true);
        styleGraph(*graph, style, line.color);
    }
    if (drawing.cursor && *drawing.cursor >= xs.low && *drawing.cursor <= xs.high) {
        auto* cursor = new QCPItemStraightLine(m_plot);
        // The cursor goes under lines, or it would hide the spike that it marks, and over bars, which would hide it.
        cursor->setLayer(drawing.bars.tops.empty() ? "grid" : "axes");
        cursor->point1->setCoords(*drawing.cursor / xUnit, ys.low / yUnit);
        cursor->point2->setCoords(*drawing.cursor / xUnit, ys.high / yUnit);
        cursor->setPen(QPen(colors().accent, 1, Qt::DashLine));
    }
    const Drawing::Raster& raster = drawing.raster;
    m_raster->image = raster.image;
    m_raster->place = QRectF(QPointF(xs.fractionOf(raster.x.low), 1 - ys.fractionOf(raster.y.high)),
                             QPointF(xs.fractionOf(raster.x.high), 1 - ys.fractionOf(raster.y.low)));
    if (m_plot->bufferDevicePixelRatio() != devicePixelRatioF())
        m_plot->setBufferDevicePixelRatio(devicePixelRatioF());
    m_plot->replot(QCustomPlot::rpQueuedRefresh);
}

QRectF Chart::area() const
{
    return m_plot->axisRect()->rect();
}

QPointF Chart::fractionAt(QPointF pixel) const
{
    const QRectF inside = area();
    return {(pixel.x() - inside.left()) / std::max(inside.width(), 1.0),
            (inside.bottom() - pixel.y()) / std::max(inside.height(), 1.0)};
}

void Chart::resizeEvent(QResizeEvent*)
{
    m_plot->setGeometry(rect());
}

QColor seriesColor(std::size_t number)
{
    constexpr std::array members{&Colors::write, &Colors::kernel,    &Colors::read,  &Colors::keyword,
                                 &Colors::type,  &Colors::directive, &Colors::error, &Colors::muted};
    return colors().*members.at(number % members.size());
}

QString scaleLabel(double value, double step)
{
    if (std::abs(value) < step * 1e-6)
        return "0";
    const double magnitude = std::floor(std::log10(std::abs(value)));
    const double needed = magnitude - std::floor(std::log10(step)) + 1;
    // Up to a million, all the digits before the point read better than an exponent.
    const double digits = std::clamp(magnitude < 6 ? std::max(needed, magnitude + 1) : needed, 1.0, 17.0);
    return QString::number(value, 'g', static_cast<int>(digits));
}

} // namespace kiln
