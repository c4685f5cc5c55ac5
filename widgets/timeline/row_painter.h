#pragma once

#include "widgets/timeline/timeline_index.h"

#include <QColor>
#include <QRect>

class QPainter;

namespace kiln {

class TextCache;

QColor colorOf(Hue hue);
/// A colour faded towards the background. It is opaque, which fills faster than one that blends.
QColor tinted(const QColor& color, double strength);
Hue mainHue(const Bar& bar);

/// Draws one row: its bars, the waits between them, and their labels.
class RowPainter
{
public:
    /// `window` has the width of `area`.
    RowPainter(QPainter& painter, TextCache& texts, const TimelineIndex& index, const TimeWindow& window,
               const QRect& area);

    void paint(std::size_t row, const FilteredRows* filtered);
    /// Where something that lasts from `start` to `end` is drawn. It is never too thin to see.
    QRect boxOf(std::int64_t start, std::int64_t end) const;

private:
    /// A stretch between bars in which the next command was submitted and had not started.
    struct Wait
    {
        int left, right;
        const Event* event;
    };

    int xOf(std::int64_t time) const;
    void paintGhosts(const std::vector<Bar>& bars);
    std::vector<Wait> paintWaits(const Strip& strip, const std::vector<Bar>& bars, const FilteredRows* filtered);
    void paintBars(const Strip& strip, const std::vector<Bar>& bars);
    void paintFolded(const Bar& bar, const QRect& box, std::int64_t since);
    void paintLabels(const Strip& strip, const std::vector<Bar>& bars);
    bool labelInside(const Event& event, const QRect& box);
    bool labelIn(int left, int right, const std::string& first, const std::string& second = {});
    void labelWait(const Wait& wait);
    bool isPale(const Event& event) const;

    QPainter& m_painter;
    TextCache& m_texts;
    const TimelineIndex& m_index;
    TimeWindow m_window;
    QRect m_area;
    std::array<QColor, hueCount> m_solid, m_pale, m_faint;
    std::vector<std::pair<int, int>> m_labelled; ///< the left and right of each label outside a bar
};

} // namespace kiln
