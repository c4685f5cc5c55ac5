#include "widgets/timeline/timeline_view.h"

#include "core/model/text.h"
#include "core/session/live/session.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace kiln {
namespace {

constexpr int padding = 8;
constexpr double shortestSpan = 20; // nanoseconds

QString duration(std::int64_t nanoseconds)
{
    return qt(formatDuration(static_cast<double>(nanoseconds)));
}

QString titleOf(EventKind kind)
{
    return kind == EventKind::Write  ? TimelineView::tr("Writes")
         : kind == EventKind::Kernel ? TimelineView::tr("Kernels")
                                     : TimelineView::tr("Reads");
}

QColor colorOf(EventKind kind)
{
    return kind == EventKind::Write ? colors().write : kind == EventKind::Kernel ? colors().kernel : colors().read;
}

} // namespace

TimelineView::TimelineView(Session& session, QWidget* parent)
    : QWidget(parent)
    , m_session(session)
{
    setAccessibleName(tr("Timeline"));
    setFocusPolicy(Qt::StrongFocus);
    connect(&session, &Session::lastRunChanged, this, &TimelineView::takeRun);
    connect(&session, &Session::finished, this, qOverload<>(&QWidget::update));
    connect(&session, &Session::inspected, this, qOverload<>(&QWidget::update));
}

QSize TimelineView::minimumSizeHint() const
{
    return {200, 4 * fontMetrics().height() + 20};
}

void TimelineView::takeRun()
{
    m_lanes.clear();
    m_run = m_session.lastRun();
    if (m_run && !m_run->result.events.empty()) {
        for (const EventKind kind : {EventKind::Write, EventKind::Kernel, EventKind::Read})
            m_lanes.emplace_back(m_run->result, kind);
    }
    fit();
}

void TimelineView::fit()
{
    setSpan(0, std::numeric_limits<double>::max());
}

void TimelineView::setSpan(double start, double length)
{
    // A little past the end, so that the last bar has room for its label.
    const double whole =
        std::max(m_lanes.empty() ? 0 : static_cast<double>(m_run->result.events.back().ended) * 1.1, shortestSpan);
    length = std::clamp(length, shortestSpan, whole);
    m_window.start = std::clamp(start, 0.0, whole - length);
    m_window.end = m_window.start + length;
    update();
}

void TimelineView::zoom(double factor, double x)
{
    const double length = std::max((m_window.end - m_window.start) / factor, shortestSpan);
    setSpan(m_window.timeOf(x) - length * x / m_window.width, length);
}

void TimelineView::pan(double pixels)
{
    setSpan(m_window.timeOf(pixels), m_window.end - m_window.start);
}

QRect TimelineView::plotArea() const
{
    const int titles = fontMetrics().horizontalAdvance(titleOf(EventKind::Kernel)) + 2 * padding;
    return rect().adjusted(titles, fontMetrics().height() + padding, -padding, -2);
}

QRectF TimelineView::laneArea(std::size_t lane) const
{
    const QRectF area = plotArea();
    const double height = std::min(area.height() / static_cast<double>(m_lanes.size()), 2.4 * fontMetrics().height());
    return {area.left(), area.top() + static_cast<double>(lane) * height, area.width(), height};
}

void TimelineView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    painter.setPen(colors().muted);
    if (m_lanes.empty())
        return painter.drawText(rect(), Qt::AlignCenter,
                                m_run ? tr("The run had no commands.")
                                      : tr("After a run (F5), its writes, kernels and reads appear here."));
    if (m_session.isLastRunEarlier())
        painter.setOpacity(0.5);
    paintAxis(painter);
    for (std::size_t i = 0; i < m_lanes.size(); ++i) {
        const QRectF area = laneArea(i);
        painter.setPen(colors().muted);
        painter.drawText(QRectF(padding, area.top(), area.left(), area.height()), Qt::AlignVCenter,
                         titleOf(m_lanes[i].kind()));
        painter.save();
        painter.setClipRect(area);
        painter.translate(area.left(), 0);
        paintLane(painter, m_lanes[i], area.translated(-area.left(), 0).adjusted(0, 2, 0, -2));
        painter.restore();
    }
    if (m_session.isLastRunEarlier()) {
        painter.setOpacity(1);
        painter.setPen(colors().warning);
        painter.drawText(laneArea(0), Qt::AlignRight | Qt::AlignVCenter, tr("From an earlier run"));
    }
}

void TimelineView::paintAxis(QPainter& painter) const
{
    const QRect area = plotArea();
    const double step = tickStep(m_window, fontMetrics().horizontalAdvance("0.000000000 s  "));
    for (auto tick = static_cast<std::int64_t>(std::ceil(m_window.start / step));
         static_cast<double>(tick) * step <= m_window.end; ++tick) {
        const double time = static_cast<double>(tick) * step;
        const double x = area.left() + m_window.xOf(std::llround(time));
        painter.fillRect(QRectF(x, 4, 1, height()), colors().line);
        const QString label = qt(tickLabel(time, step, m_window.end));
        if (x + 4 + fontMetrics().horizontalAdvance(label) < width())
            painter.drawText(QPointF(x + 4, 4 + fontMetrics().ascent()), label);
    }
}

void TimelineView::paintLane(QPainter& painter, const TimelineLane& lane, const QRectF& area) const
{
    const std::vector<TimelineBar> bars = lane.bars(m_window);
    const QColor color = colorOf(lane.kind());
    const auto visible = [&](double x) { return std::clamp(x, -2.0, area.width() + 2); };
    const auto widthOf = [&](const QString& text) { return fontMetrics().horizontalAdvance(text) + padding; };
    double labelEnd = 0;
    const auto write = [&](const QString& text, double x, const QColor& pen) {
        painter.setPen(pen);
        painter.drawText(QRectF(x + padding / 2.0, area.top(), widthOf(text), area.height()), Qt::AlignVCenter, text);
        labelEnd = x + widthOf(text);
    };
    std::size_t crowd = 0;
    for (std::size_t i = 0; i < bars.size(); ++i) {
        const TimelineBar& bar = bars[i];
        const Event& event = lane[bar.first];
        const QRectF box(visible(bar.left), area.top(), std::max(visible(bar.right) - visible(bar.left), 2.0),
                         area.height());
        painter.fillRect(box, bar.count > 1 ? QBrush(color, Qt::Dense3Pattern) : QBrush(color));

        // The wait between submission and start, which is where a driver compiles a kernel for its first launch.
        const double waitFrom = std::max(visible(m_window.xOf(event.submitted)), i > 0 ? bars[i - 1].right : -2.0);
        painter.fillRect(QRectF(waitFrom, area.bottom() - 1, std::max(box.left() - waitFrom, 0.0), 1), color);

        const QString waited = tr("waiting %1").arg(duration(event.started - event.submitted));
        if (const double room = box.left() - std::max(waitFrom, labelEnd); room > widthOf(waited) + padding)
            write(waited, box.left() - widthOf(waited), colors().muted);

        // A label beside a bar speaks for all the unlabelled ones that crowd before it.
        if (i == 0 || bar.left - bars[i - 1].right > 3 * padding)
            crowd = 0;
        crowd += bar.count;
        const QString own = qt(m_run->result.labels[event.label].name) + "  " + duration(event.duration());
        const QString beside = crowd > 1 ? qt(plural(crowd, eventKindName(lane.kind()))) : own;
        const double next = i + 1 < bars.size() ? bars[i + 1].left : area.width();
        if (bar.count == 1 && box.width() >= widthOf(own))
            write(own, box.left(), colors().base);
        else if (next - box.right() >= widthOf(beside))
            write(beside, box.right(), colors().text);
        else
            continue;
        crowd = 0;
    }
}

std::optional<std::pair<const TimelineLane*, TimelineBar>> TimelineView::barAt(QPoint point) const
{
    const double x = point.x() - plotArea().left();
    const auto distance = [&](const TimelineBar& bar) { return std::max({bar.left - x, x - bar.right, 0.0}); };
    for (std::size_t i = 0; i < m_lanes.size(); ++i) {
        const auto bars = laneArea(i).contains(point) ? m_lanes[i].bars(m_window) : std::vector<TimelineBar>();
        if (const auto nearest = std::ranges::min_element(bars, {}, distance);
            nearest != bars.end() && distance(*nearest) <= 4)
            return {{&m_lanes[i], *nearest}};
    }
    return std::nullopt;
}

QString TimelineView::describeAt(QPoint point) const
{
    const auto found = barAt(point);
    if (!found)
        return {};
    const auto& [lane, bar] = *found;
    const Event& event = (*lane)[bar.first];
    if (bar.count > 1)
        return tr("%1 in %2\nZoom in with the wheel to tell them apart.")
            .arg(qt(plural(bar.count, eventKindName(lane->kind()))),
                 duration((*lane)[bar.first + bar.count - 1].ended - event.started));
    const EventLabel& label = m_run->result.labels[event.label];
    QString text = QString("%1 %2: %3").arg(qt(eventKindName(label.kind)), qt(label.name), duration(event.duration()));
    if (label.bytes > 0 && event.duration() > 0)
        text += QString("\n%1 at %2 GB/s")
                    .arg(qt(formatBytes(label.bytes)))
                    .arg(static_cast<double>(label.bytes) / static_cast<double>(event.duration()), 0, 'f', 1);
    return text
         + tr("\nStarted at %1, %2 after it was queued")
               .arg(duration(event.started), duration(event.started - event.queued));
}

bool TimelineView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString text = describeAt(help->pos());
    QToolTip::showText(
        help->globalPos(),
        toolTipOf(text.isEmpty() ? tr("The wheel zooms, dragging pans, and a double click shows all.") : text), this);
    return true;
}

void TimelineView::resizeEvent(QResizeEvent*)
{
    m_window.width = std::max(plotArea().width(), 1);
}

void TimelineView::wheelEvent(QWheelEvent* event)
{
    zoom(std::pow(1.4, event->angleDelta().y() / 120.0), event->position().x() - plotArea().left());
    pan(-event->angleDelta().x());
}

void TimelineView::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(2, m_window.width / 2);
    case Qt::Key_Minus: return zoom(0.5, m_window.width / 2);
    case Qt::Key_Left: return pan(-m_window.width / 8);
    case Qt::Key_Right: return pan(m_window.width / 8);
    case Qt::Key_Home: return fit();
    default: return QWidget::keyPressEvent(event);
    }
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    m_dragX = event->position().x();
    const auto found = barAt(event->pos());
    if (!found || found->second.count > 1)
        return;
    const std::uint64_t label = (*found->first)[found->second.first].label;
    if (found->first->kind() != EventKind::Kernel)
        emit m_session.bufferRequested(m_run->result.labels[label].name);
    else if (label < launchesOf(m_session.document().workspace()).size())
        m_session.selectLaunch(label);
}

void TimelineView::mouseMoveEvent(QMouseEvent* event)
{
    pan(std::exchange(m_dragX, event->position().x()) - event->position().x());
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent*)
{
    fit();
}

} // namespace kiln
