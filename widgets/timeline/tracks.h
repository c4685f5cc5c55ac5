#pragma once

#include "widgets/timeline/timeline_state.h"

#include <QFontMetrics>
#include <QRect>

class QPainter;

namespace kiln {

class TextCache;

/// Lays out and draws the tracks for a widget or a picture of a given size.
class Tracks
{
public:
    /// The state must have an index. `scroll` is in pixels.
    Tracks(const TimelineState& state, const QFont& font, QSize size, int scroll = 0);

    /// Below the axis and beside the tracks' titles.
    const QRect& plot() const { return m_plot; }
    int rowsHeight() const;
    /// The height that gives every row its full size.
    int fullHeight() const;
    QRect rowArea(std::size_t row) const;
    QRect boxOf(const Pick& pick) const;

    double timeAt(double x) const { return m_window.timeOf(x - m_plot.left()); }
    /// The time at a point, or the start or end of an event if one is near.
    double snappedTimeAt(QPointF point) const;
    /// The shown event at or near a point, or the one whose wait is there.
    std::optional<Pick> pickAt(QPointF point) const;
    /// How many shown events lie within a few pixels of a point.
    std::size_t crowdAt(QPointF point) const;

    void paint(QPainter& painter, TextCache& texts, const std::optional<Pick>& hovered) const;
    /// Words about the whole run, at the end of the axis.
    void paintNote(QPainter& painter, const QString& note, const QColor& color) const;

private:
    std::optional<std::size_t> rowAt(QPointF point) const;
    int xOf(double time) const;
    int fullRowHeight() const;
    void paintAxis(QPainter& painter, TextCache& texts) const;
    void paintTitle(QPainter& painter, TextCache& texts, std::size_t row, bool isAtTop) const;
    void paintPhases(QPainter& painter, const Pick& pick, const QColor& color) const;
    void paintArrow(QPainter& painter, const Pick& from, const Pick& to, const QPen& pen) const;
    void paintRange(QPainter& painter, const TimeSpan& range) const;

    const TimelineState& m_state;
    const TimelineIndex& m_index;
    QFont m_font;
    QFontMetrics m_metrics;
    QSize m_size;
    int m_scroll;
    QRect m_plot;
    int m_rowHeight;
    TimeWindow m_window;
};

} // namespace kiln
