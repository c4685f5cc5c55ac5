#include "widgets/common/roofline_view.h"

#include "widgets/common/chart.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QPainter>

#include <cmath>

namespace kiln {
namespace {

double intensityOf(const Timing& kernel)
{
    return kernel.flops / kernel.bytes;
}

QString decadeLabel(int power)
{
    return std::abs(power) > 5 ? QString("1e%1").arg(power)
                               : QString::number(std::pow(10, power), 'f', std::max(-power, 0));
}

} // namespace

RooflineView::RooflineView()
{
    setAccessibleName(tr("Roofline"));
    setToolTip(
        tr("From each launch's bytes and flops. A kernel whose data stay in the cache can lie above the slope."));
}

void RooflineView::display(std::vector<Timing> kernels, const Peaks& peaks)
{
    m_kernels = std::move(kernels);
    m_peaks = peaks;
    const double bandwidth = peaks[Ceiling::Bandwidth], top = peaks[Ceiling::Fp32];
    std::vector<double> xs{top / bandwidth / 10, top / bandwidth * 4}, ys{top / 10, top * 1.5};
    m_legend.clear();
    for (const Timing& kernel : m_kernels) {
        const double intensity = intensityOf(kernel), roof = std::min(top, intensity * bandwidth);
        xs.insert(xs.end(), {intensity / 1.3, intensity * 1.3});
        ys.insert(ys.end(), {kernel.gigaflopsPerSecond() / 1.3, kernel.gigaflopsPerSecond() * 1.3, roof});
        m_legend << tr("%1: %2% of the %3 roof")
                        .arg(qt(kernel.name), QString::number(100 * kernel.gigaflopsPerSecond() / roof, 'f', 1),
                             roof < top ? tr("memory") : tr("float"));
    }
    const auto [left, right] = std::ranges::minmax(xs);
    const auto [low, high] = std::ranges::minmax(ys);
    m_decades = QRectF(QPointF(std::floor(std::log10(left)), std::floor(std::log10(low))),
                       QPointF(std::ceil(std::log10(right)), std::log10(high) + 0.2));
    setAccessibleDescription(m_legend.join('\n'));
    update();
}

QPointF RooflineView::pixelOf(double intensity, double rate) const
{
    return {m_area.left() + (std::log10(intensity) - m_decades.left()) / m_decades.width() * m_area.width(),
            m_area.bottom() - (std::log10(rate) - m_decades.top()) / m_decades.height() * m_area.height()};
}

void RooflineView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    if (m_kernels.empty())
        return;
    const int line = fontMetrics().height();
    m_area = QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("GFLOP/s") + 10, 6, -14, -line - 4);
    paintAxes(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(m_area.adjusted(0, -6, 14, 0));
    paintRoofs(painter);
    paintKernels(painter);
}

void RooflineView::paintAxes(QPainter& painter) const
{
    const double line = fontMetrics().height();
    const QString unit = tr("FLOP/byte");
    const double unitWidth = fontMetrics().horizontalAdvance(unit);
    const auto put = [&](const QRectF& box, int flags, const QString& text) {
        painter.setPen(colors().muted);
        painter.drawText(box, flags, text);
    };
    put({0, m_area.bottom() + 2, width() - 4.0, line}, Qt::AlignRight, unit);
    put({0, 0, m_area.left() - 5, line}, Qt::AlignRight, tr("GFLOP/s"));
    const int xStep = static_cast<int>(std::ceil(60 * m_decades.width() / std::max(m_area.width(), 1.0)));
    for (auto power = static_cast<int>(m_decades.left()); power <= m_decades.right(); power += xStep) {
        const double x = pixelOf(std::pow(10, power), 1).x();
        painter.fillRect(QRectF(x, m_area.top(), 1, m_area.height()), colors().line);
        if (x + 30 < width() - unitWidth)
            put({x - 40, m_area.bottom() + 2, 80, line}, Qt::AlignHCenter, decadeLabel(power));
    }
    const int yStep = static_cast<int>(std::ceil(1.4 * line * m_decades.height() / std::max(m_area.height(), 1.0)));
    for (auto power = static_cast<int>(m_decades.top()); power <= m_decades.bottom(); power += yStep) {
        const double y = pixelOf(1, std::pow(10, power)).y();
        painter.fillRect(QRectF(m_area.left(), y, m_area.width(), 1), colors().line);
        if (y > line * 1.4)
            put({0, std::min(y - line / 2, m_area.bottom() - line + 3), m_area.left() - 5, line}, Qt::AlignRight,
                decadeLabel(power));
    }
}

void RooflineView::paintRoofs(QPainter& painter) const
{
    const double bandwidth = m_peaks[Ceiling::Bandwidth], line = fontMetrics().height();
    const double first = std::pow(10, m_decades.left()), last = std::pow(10, m_decades.right());
    double taken = -line; // where the last label ended
    for (const Ceiling ceiling : {Ceiling::Fp32, Ceiling::Fp64}) {
        const double rate = m_peaks[ceiling];
        if (rate <= 0)
            continue;
        const bool isMain = ceiling == Ceiling::Fp32;
        const QPointF ridge = pixelOf(rate / bandwidth, rate);
        painter.setPen(isMain ? QPen(colors().text, 1.5) : QPen(colors().muted, 1, Qt::DashLine));
        if (isMain)
            painter.drawLine(pixelOf(first, first * bandwidth), ridge);
        painter.drawLine(ridge, pixelOf(last, rate));
        const double top = std::max(isMain && ridge.y() >= line ? ridge.y() - line : ridge.y() + 1, taken);
        painter.drawText(QRectF(0, top, m_area.right(), line), Qt::AlignRight,
                         qt(ceilingNames.at(static_cast<std::size_t>(ceiling)).label) + " "
                             + qt(m_peaks.text(ceiling)));
        taken = top + line;
    }
    painter.setPen(colors().text);
    painter.drawText(m_area.adjusted(6, 0, 0, 0), tr("memory %1").arg(qt(m_peaks.text(Ceiling::Bandwidth))));
}

void RooflineView::paintKernels(QPainter& painter) const
{
    const double line = fontMetrics().height();
    for (std::size_t i = 0; i < m_kernels.size(); ++i) {
        painter.setPen(colors().base);
        painter.setBrush(seriesColor(i));
        painter.drawEllipse(pixelOf(intensityOf(m_kernels[i]), m_kernels[i].gigaflopsPerSecond()), 5, 5);
        painter.setPen(seriesColor(i));
        painter.drawText(m_area.adjusted(0, 0, 0, -line * static_cast<double>(m_kernels.size() - 1 - i)),
                         Qt::AlignRight | Qt::AlignBottom, m_legend[static_cast<qsizetype>(i)]);
    }
}

} // namespace kiln
