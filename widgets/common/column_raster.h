#pragma once

#include <QImage>

#include <vector>

namespace kiln {

/// Draws shapes that cover one range of rows in each column of pixels, as a function's line and a histogram do. Its
/// time does not grow with the area covered, whereas QPainter takes 100 ms for a screen-high line of noise.
class ColumnRaster
{
public:
    explicit ColumnRaster(QSize size);

    /// Starts the next shape. Where shapes overlap, their colours mix, so that none hides another.
    void begin(const QColor& color);
    /// These take finite pixels, with x rising from the first point to the second.
    void addLine(QPointF from, QPointF to);
    void addBox(QPointF corner, QPointF opposite);

    QImage image() const;

private:
    struct RowRange
    {
        int top = std::numeric_limits<int>::max(), bottom = -1;
    };
    struct Shape
    {
        QRgb color = 0;
        std::vector<RowRange> columns;
    };

    void cover(int column, double y1, double y2);

    QSize m_size;
    std::vector<Shape> m_shapes;
};

} // namespace kiln
