#include "widgets/common/chart.h"

#include "widgets/common/theme.h"

#include <qcustomplot.h>

#include <array>

namespace kiln {
namespace {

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

/// QPainter goes wrong with points that are very far outside.
double nearby(double value, const Interval& range)
{
    return std::isnan(value) ? value : std::clamp(value, range.at(-100), range.at(100));
}

void styleGraph(QCPGraph& graph, const Drawing::Line& line)
{
    using Style = Drawing::Line::Style;
    const bool isJoined = line.style == Style::Plain || line.style == Style::Dense || line.style == Style::Dotted;
    graph.setAdaptiveSampling(false);
    graph.setAntialiased(line.style != Style::Dense);
    graph.setPen(QPen(line.color, 1));
    graph.setLineStyle(isJoined ? QCPGraph::lsLine : QCPGraph::lsNone);
    if (line.style == Style::Dotted || line.style == Style::Dots) {
        graph.setScatterStyle({QCPScatterStyle::ssDisc, line.color, 4});
    } else if (!isJoined) {
        graph.setAntialiasedScatters(false);
        graph.setScatterStyle({QCPScatterStyle::ssSquare, line.color, line.color, 5});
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

Chart::Chart(QWidget* parent)
    : QWidget(parent)
    , m_plot(new QCustomPlot(this))
    , m_raster(new RasterLayer(m_plot, "main"))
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

    if (!drawing.bars.tops.empty()) {
        auto* bars = new QCPBars(m_plot->xAxis, m_plot->yAxis);
        const double least = drawing.y.isLogarithmic ? 0 : ys.at(2.5 * pixel);
        const double share = drawing.bars.width / 2 / xs.halfLength();
        bars->setWidth(std::min(share, 200.0) * m_plot->xAxis->range().size());
        bars->setBaseValue(ys.low / yUnit);
        bars->setBrush(drawing.bars.color);
        bars->setPen(share * width() >= 6 ? QPen(drawing.bars.color.darker(125)) : QPen(drawing.bars.color));
        bars->setAntialiased(false);
        for (const QPointF& top : drawing.bars.tops) {
            if (top.y() > 0)
                bars->addData(top.x() / xUnit, std::max(top.y(), least) / yUnit);
        }
    }
    for (const Drawing::Line& line : drawing.lines) {
        QVector<QCPGraphData> points;
        points.reserve(std::ssize(line.points));
        for (const QPointF& point : line.points) {
            const double y = line.style == Style::TopMarks    ? ys.at(1 - 4 * pixel)
                           : line.style == Style::BottomMarks ? ys.at(4 * pixel)
                                                              : nearby(point.y(), ys);
            points.append({nearby(point.x(), xs) / xUnit, y / yUnit});
        }
        QCPGraph* graph = m_plot->addGraph();
        graph->data()->set(points, true);
        styleGraph(*graph, line);
    }
    if (drawing.cursor && *drawing.cursor >= xs.low && *drawing.cursor <= xs.high) {
        auto* cursor = new QCPItemStraightLine(m_plot);
        cursor->setLayer("grid"); // under the data, or it would hide the very spike that it marks
        cursor->point1->setCoords(*drawing.cursor / xUnit, ys.low / yUnit);
        cursor->point2->setCoords(*drawing.cursor / xUnit, ys.high / yUnit);
        if (!drawing.bars.tops.empty())
            cursor->setLayer("axes");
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
