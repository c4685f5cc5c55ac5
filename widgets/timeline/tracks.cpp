#include "widgets/timeline/tracks.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/timeline/event_text.h"
#include "widgets/timeline/row_painter.h"
#include "widgets/timeline/text_cache.h"

#include <QPainter>
#include <QPainterPath>

#include <cmath>

namespace kiln {
namespace {

using Row = TimelineIndex::Row;

constexpr int trackPadding = 8;
constexpr int rowMargin = 2;
constexpr double reach = 4; ///< how many pixels the pointer may miss by

std::string rowTitle(const Row& row)
{
    return row.kind == Row::Kind::Host ? "Host" : row.kind == Row::Kind::Signals ? "Signals" : row.queue;
}

} // namespace

Tracks::Tracks(const TimelineState& state, const QFont& font, QSize size, int scroll)
    : m_state(state)
    , m_index(*state.index())
    , m_font(font)
    , m_metrics(font)
    , m_size(size)
    , m_scroll(scroll)
{
    int titles = 0;
    for (const Row& row : m_index.rows()) {
        if (row.isFirst)
            titles = std::max(titles, m_metrics.horizontalAdvance(qt(rowTitle(row))));
    }
    titles = std::min(titles + 1, 16 * m_metrics.averageCharWidth()) + 2 * trackPadding;
    m_plot = QRect({}, size).adjusted(titles, m_metrics.height() + 2, 0, 0);
    m_plot.setWidth(std::max(m_plot.width(), 1));
    m_rowHeight = std::clamp(m_plot.height() / static_cast<int>(m_index.rows().size()), m_metrics.height() + rowMargin,
                             fullRowHeight());
    m_window = {state.view(), static_cast<double>(m_plot.width())};
}

int Tracks::fullRowHeight() const
{
    return m_metrics.height() * 3 / 2 + 2 * rowMargin;
}

int Tracks::rowsHeight() const
{
    return m_rowHeight * static_cast<int>(m_index.rows().size());
}

int Tracks::fullHeight() const
{
    return m_plot.top() + fullRowHeight() * static_cast<int>(m_index.rows().size());
}

QRect Tracks::rowArea(std::size_t row) const
{
    return {m_plot.left(), m_plot.top() + static_cast<int>(row) * m_rowHeight - m_scroll, m_plot.width(), m_rowHeight};
}

int Tracks::xOf(double time) const
{
    return m_plot.left() + static_cast<int>(std::lround(std::clamp(m_window.xOf(time), -20.0, m_window.width + 20)));
}

QRect Tracks::boxOf(const Pick& pick) const
{
    const Event& event = m_index.eventOf(pick);
    const int left = xOf(static_cast<double>(event.started));
    return {left, rowArea(pick.row).top() + rowMargin, std::max(xOf(static_cast<double>(event.ended)) - left, 2),
            m_rowHeight - 2 * rowMargin + 1};
}

std::optional<std::size_t> Tracks::rowAt(QPointF point) const
{
    if (!m_plot.contains(point.toPoint()))
        return std::nullopt;
    const auto row = static_cast<std::size_t>((point.toPoint().y() - m_plot.top() + m_scroll) / m_rowHeight);
    return row < m_index.rows().size() ? std::optional(row) : std::nullopt;
}

std::optional<Pick> Tracks::pickAt(QPointF point) const
{
    const std::optional<std::size_t> row = rowAt(point);
    if (!row)
        return std::nullopt;
    const double time = timeAt(point.x());
    const Strip& shown = m_state.shown(*row);
    if (const auto nearest = shown.nearest(time)) {
        const double slack = reach * m_window.perPixel();
        if (TimeSpan::between(shown[*nearest].started, shown[*nearest].ended).overlaps({time - slack, time + slack}))
            return Pick{*row, shown.positionAt(*nearest)};
    }
    const Strip& all = m_index.rows()[*row].strip;
    const std::size_t next = all.firstEndingAfter(time);
    if (next < all.size() && static_cast<double>(all.waitsFrom(next)) <= time && shown.holds(all.positionAt(next)))
        return Pick{*row, all.positionAt(next)};
    return std::nullopt;
}

std::size_t Tracks::crowdAt(QPointF point) const
{
    const std::optional<std::size_t> row = rowAt(point);
    return row ? m_state.shown(*row).countIn({timeAt(point.x() - reach / 2), timeAt(point.x() + reach / 2)}) : 0;
}

double Tracks::snappedTimeAt(QPointF point) const
{
    const double time = timeAt(std::clamp<double>(point.x(), m_plot.left(), m_plot.right() + 1));
    if (const std::optional<Pick> pick = pickAt(point)) {
        const TimeSpan span = TimeSpan::between(m_index.eventOf(*pick).started, m_index.eventOf(*pick).ended);
        const double edge = time < span.at(0.5) ? span.start : span.end;
        if (std::abs(edge - time) <= reach * m_window.perPixel())
            return edge;
    }
    return std::round(time);
}

void Tracks::paint(QPainter& painter, TextCache& texts, const std::optional<Pick>& hovered) const
{
    texts.begin(m_font);
    painter.setFont(m_font);
    painter.fillRect(QRect({}, m_size), colors().base);
    paintAxis(painter, texts);
    const auto first = static_cast<std::size_t>(m_scroll / m_rowHeight);
    std::size_t end = first;
    painter.setClipRect(0, m_plot.top(), m_size.width(), m_plot.height());
    for (; end < m_index.rows().size() && rowArea(end).top() <= m_plot.bottom(); ++end)
        paintTitle(painter, texts, end, end == first);
    painter.setClipRect(m_plot);
    for (std::size_t row = first; row < end; ++row)
        RowPainter(painter, texts, m_index, m_window, rowArea(row).adjusted(0, rowMargin, 0, 1 - rowMargin))
            .paint(row, m_state.filtered());
    if (hovered)
        paintPhases(painter, *hovered, colors().muted);
    if (const std::optional<Pick>& selection = m_state.selection()) {
        paintPhases(painter, *selection, colors().text);
        for (const Pick& waiting : m_state.links().waiting)
            paintArrow(painter, *selection, waiting, QPen(colors().text, 1.2, Qt::DashLine));
        for (const Pick& awaited : m_state.links().awaited)
            paintArrow(painter, awaited, *selection, QPen(colors().text, 1.6));
    }
    painter.setClipping(false);
    if (m_state.range())
        paintRange(painter, *m_state.range());
}

void Tracks::paintAxis(QPainter& painter, TextCache& texts) const
{
    // The digits that ticks need depend on the step, and the step on the room that the digits need.
    const auto labelWidth = [&](double step) {
        return static_cast<int>(tickLabel(m_window.end, step, m_window.end).size()) * m_metrics.horizontalAdvance('0');
    };
    const double step = tickStep(m_window, labelWidth(tickStep(m_window, 40)) + 4 * trackPadding);
    const QRect axis(0, 0, m_size.width(), m_plot.top());
    painter.setPen(colors().muted);
    for (auto tick = static_cast<std::int64_t>(std::ceil(std::max(m_window.start, 0.0) / step));
         static_cast<double>(tick) * step <= m_window.end; ++tick) {
        const double time = static_cast<double>(tick) * step;
        const int x = xOf(time);
        painter.fillRect(QRect(x, 3, 1, m_plot.top() - 3), colors().border);
        painter.fillRect(QRect(x, m_plot.top(), 1, m_plot.height()), colors().line);
        if (const std::string label = tickLabel(time, step, m_window.end);
            x + 4 + texts.widthOf(label) < m_size.width())
            texts.draw(painter, x + 4, axis, label);
    }
}

/// The row at the top has a title too, since its track's first may be scrolled away.
void Tracks::paintTitle(QPainter& painter, TextCache& texts, std::size_t row, bool isAtTop) const
{
    const Row& own = m_index.rows()[row];
    const QRect area = rowArea(row);
    if (own.isFirst && own.kind != Row::Kind::Signals)
        painter.fillRect(QRect(0, area.top(), m_size.width(), 1), colors().border);
    if (!own.isFirst && !isAtTop)
        return;
    const std::string title = rowTitle(own);
    painter.setPen(own.kind == Row::Kind::Queue ? colors().text : colors().muted);
    texts.draw(painter, trackPadding, area, texts.elided(title, m_plot.left() - trackPadding - trackPadding / 2));
}

/// Outlines a command, and runs a line under its row for all the time that it was queued (thin) and submitted (thick).
void Tracks::paintPhases(QPainter& painter, const Pick& pick, const QColor& color) const
{
    const Event& event = m_index.eventOf(pick);
    const QRect box = boxOf(pick);
    const int queued = xOf(static_cast<double>(event.queued)), submitted = xOf(static_cast<double>(event.submitted));
    if (box.left() - queued > 2) {
        painter.fillRect(QRect(queued, box.bottom() + 1, std::max(submitted - queued, 0), 1), color);
        painter.fillRect(QRect(submitted, box.bottom() - 1, std::max(box.left() - submitted, 0), 3), color);
        painter.fillRect(QRect(queued, box.bottom() - 5, 1, 7), color);
    }
    painter.setPen(QPen(color, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(box.width() < 6 ? box.adjusted(-2, 0, 2, 0) : box);
}

void Tracks::paintArrow(QPainter& painter, const Pick& from, const Pick& to, const QPen& pen) const
{
    const QRectF source = boxOf(from), target = boxOf(to);
    const QPointF start(source.right(), source.center().y()), tip(target.left(), target.center().y());
    const double bend = std::clamp(std::abs(tip.x() - start.x()) / 2, 18.0, 60.0);
    // Along one row, it arches over what lies between.
    const double lift = from.row == to.row ? -0.55 * m_rowHeight : 0;
    QPainterPath path(start);
    path.cubicTo(start + QPointF(bend, lift), tip + QPointF(-bend, lift), tip - QPointF(5, 0));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(path, pen);
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawEllipse(start, 2.5, 2.5);
    painter.drawPolygon(QPolygonF({tip, tip + QPointF(-7, -3.5), tip + QPointF(-7, 3.5)}));
    painter.setRenderHint(QPainter::Antialiasing, false);
}

void Tracks::paintRange(QPainter& painter, const TimeSpan& range) const
{
    const int left = xOf(range.start), right = xOf(range.end);
    const QRect area(m_plot.left(), 0, m_plot.width(), m_size.height());
    QColor shade = colors().builtin;
    for (const int x : {left, right})
        painter.fillRect(QRect(x, 0, 1, m_size.height()) & area, shade);
    shade.setAlpha(36);
    painter.fillRect(QRect(left, 0, right - left + 1, m_size.height()) & area, shade);

    std::size_t count = 0;
    for (std::size_t row = 0; row < m_index.rows().size(); ++row)
        count += m_index.rows()[row].kind == Row::Kind::Queue ? m_state.shown(row).countIn(range) : 0;
    const QString text = qt(formatExactly(std::llround(range.length())) + ", " + plural(count, "command"));
    QRect plate(0, 0, m_metrics.horizontalAdvance(text) + trackPadding * 2, m_plot.top());
    plate.moveLeft(std::max(std::min((left + right - plate.width()) / 2, area.right() - plate.width()), area.left()));
    painter.fillRect(plate, colors().builtin);
    painter.setPen(colors().base);
    painter.drawText(plate, Qt::AlignCenter, text);
}

void Tracks::paintNote(QPainter& painter, const QString& note, const QColor& color) const
{
    if (note.isEmpty())
        return;
    QRect plate(0, 0, m_metrics.horizontalAdvance(note) + 2 * trackPadding, m_plot.top());
    plate.moveRight(m_plot.right());
    painter.fillRect(plate, colors().window);
    painter.setPen(color);
    painter.drawText(plate, Qt::AlignCenter, note);
}

} // namespace kiln
