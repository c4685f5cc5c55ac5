#pragma once

#include "core/model/queries.h"

#include <QRectF>

namespace kiln {

/// Which part of a plane is on screen. The plane's coordinates count elements, and the screen's logical pixels.
class Viewport
{
public:
    /// Room for the longest double as text.
    static constexpr double largestScale = 200;

    void setPlane(QSizeF size);
    void setScreen(const QRectF& screen);

    /// Fits the plane to the screen, and keeps it fitted through resizes until the next zoom.
    void fit();
    void zoom(double factor, QPointF screenPoint);
    void pan(QPointF pixels);
    void centreOn(QPointF planePoint);

    double scale() const { return m_scale; } ///< screen pixels for each element
    const QRectF& screen() const { return m_screen; }
    QRectF plane() const { return {{}, m_plane}; }
    QRectF visible() const;

    QPointF toScreen(QPointF planePoint) const { return m_screen.center() + (planePoint - m_centre) * m_scale; }
    QRectF toScreen(const QRectF& rect) const { return {toScreen(rect.topLeft()), rect.size() * m_scale}; }
    QPointF toPlane(QPointF screenPoint) const { return m_centre + (screenPoint - m_screen.center()) / m_scale; }

    /// Sets a tile's rectangle and step to cover the screen with at most `mostCells` cells. No cell is smaller than a
    /// device pixel, so drawing drops none.
    void cover(query::Tile& tile, double pixelRatio, std::uint64_t mostCells) const;

private:
    double fittingScale() const;
    void settle();

    QSizeF m_plane{1, 1};
    QRectF m_screen{0, 0, 1, 1};
    QPointF m_centre;
    double m_scale = 1;
    bool m_fits = true;
};

} // namespace kiln
