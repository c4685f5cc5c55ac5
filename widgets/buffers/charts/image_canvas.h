#pragma once

#include "widgets/buffers/charts/group_grid.h"
#include "widgets/buffers/charts/picture.h"
#include "widgets/buffers/charts/viewport.h"

#include <QWidget>

#include <map>

namespace kiln {

struct ImageScene
{
    /// Each pixel's numbers as text, from `x` on.
    struct ValueRow
    {
        std::uint64_t x = 0, y = 0;
        std::vector<QStringList> pixels;
    };

    Picture whole; ///< drawn wherever `part` does not reach
    Picture part;
    std::optional<Shading> shading;
    std::uint64_t lastRow = 0; ///< the length of the plane's last row
    std::vector<ValueRow> values;
    std::optional<GroupGrid> grid;
    std::optional<QPointF> mark; ///< a pixel's corner
};

/// Draws a plane's pictures where a viewport puts them, with a colour bar beside a heat map.
class ImageCanvas : public QWidget
{
public:
    ImageCanvas();

    /// Call redraw() after changing either.
    Viewport& viewport() { return m_viewport; }
    ImageScene& scene() { return m_scene; }
    void redraw();

    /// Whether pixels are large and few enough for so many lines of text.
    bool hasRoomFor(std::size_t lines) const;
    /// Returns the centre, in plane coordinates, of the cell mark that is drawn at a point.
    std::optional<QPointF> spotAt(QPointF point) const;

    QSize minimumSizeHint() const override { return {120, 40}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QFont smallFont() const;
    /// The key is a label's position along the bar, from 0 at the bottom to 1 at the top.
    std::map<double, QString> barLabels() const;
    QRectF onScreen(const QRectF& planeRect) const;
    std::vector<std::pair<QPointF, QRgb>> cellMarks() const;
    void paintPicture(QPainter& painter, const Picture& picture) const;
    void paintValues(QPainter& painter) const;
    void paintGrid(QPainter& painter, const GroupGrid& grid) const;
    void paintBar(QPainter& painter) const;

    Viewport m_viewport;
    ImageScene m_scene;
};

} // namespace kiln
