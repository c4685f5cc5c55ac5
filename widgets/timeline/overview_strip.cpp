#include "widgets/timeline/overview_strip.h"

#include "widgets/common/style/theme.h"
#include "widgets/timeline/row_painter.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace kiln {

OverviewStrip::OverviewStrip(TimelineState& state)
    : m_state(state)
{
    setAccessibleName(tr("Overview"));
    setToolTip(tr("The whole run. Click or drag to move the view; a double click shows all."));
    const auto forget = [this] {
        m_run = {};
        update();
    };
    followTheme(this, forget);
    connect(&state, &TimelineState::contentChanged, this, forget);
    connect(&state, &TimelineState::changed, this, qOverload<>(&QWidget::update));
}

TimeWindow OverviewStrip::timeWindow() const
{
    return {m_state.limits(), static_cast<double>(std::max(width(), 1))};
}

QRect OverviewStrip::frame() const
{
    constexpr int thinnest = 7;
    const double left = timeWindow().xOf(m_state.view().start), right = timeWindow().xOf(m_state.view().end);
    const int size = std::max(qRound(right - left), thinnest);
    return {std::max(std::min(qRound((left + right - size) / 2), width() - size), 0), 0, size, height()};
}

/// The host is above the queues, which share what room there is.
void OverviewStrip::drawRun()
{
    m_run = QPixmap(size() * devicePixelRatio());
    m_run.setDevicePixelRatio(devicePixelRatio());
    m_run.fill(colors().base);
    QPainter painter(&m_run);
    const auto& rows = m_state.index()->rows();
    const auto tracks = static_cast<int>(std::ranges::count(rows, true, &TimelineIndex::Row::isFirst));
    const TimeWindow window = timeWindow();
    const double trackHeight = (height() - 4.0) / tracks;
    std::array<QColor, hueCount> hues;
    for (std::size_t i = 0; i < hueCount; ++i)
        hues[i] = colorOf(static_cast<Hue>(i));
    int track = -1;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        track += rows[row].isFirst ? 1 : 0;
        const int top = 2 + qRound(track * trackHeight), tall = std::max(qRound(trackHeight) - 1, 1);
        for (const Bar& bar : m_state.shown(row).bars(window)) {
            const int left = qRound(window.xOf(static_cast<double>(bar.start)));
            const int right = qRound(window.xOf(static_cast<double>(bar.end)));
            painter.fillRect(QRect(left, top, std::max(right - left, 1), tall),
                             hues[static_cast<std::size_t>(mainHue(bar))]);
        }
    }
}

void OverviewStrip::paintEvent(QPaintEvent*)
{
    if (!m_state.index())
        return;
    if (m_run.size() != size() * devicePixelRatio())
        drawRun();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_run);
    const QRect view = frame();
    QColor veil = colors().window;
    veil.setAlpha(110);
    painter.fillRect(QRect(0, 0, view.left(), height()), veil);
    painter.fillRect(QRect(view.right(), 0, width(), height()), veil);
    painter.setPen(colors().border);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    painter.setPen(colors().text);
    painter.drawRect(view.adjusted(0, 0, -1, -1));
}

void OverviewStrip::mousePressEvent(QMouseEvent* event)
{
    if (!m_state.index())
        return;
    const TimeSpan& view = m_state.view();
    m_grip =
        frame().contains(event->pos()) ? timeWindow().timeOf(event->position().x()) - view.start : view.length() / 2;
    mouseMoveEvent(event);
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event)
{
    if (m_state.index() && event->buttons().testFlag(Qt::LeftButton))
        m_state.setView(
            m_state.view().moved(timeWindow().timeOf(event->position().x()) - m_grip - m_state.view().start));
}

void OverviewStrip::mouseDoubleClickEvent(QMouseEvent*)
{
    if (m_state.index())
        m_state.fit(TimelineState::Fit::All);
}

void OverviewStrip::wheelEvent(QWheelEvent* event)
{
    if (m_state.index())
        m_state.zoom(std::pow(1.4, event->angleDelta().y() / 120.0), 0.5);
}

} // namespace kiln
