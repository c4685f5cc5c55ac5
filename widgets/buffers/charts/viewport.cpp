#include "widgets/buffers/charts/viewport.h"

#include <cmath>

namespace kiln {

void Viewport::setPlane(QSizeF size)
{
    m_plane = size;
    settle();
}

void Viewport::setScreen(const QRectF& screen)
{
    m_screen = {screen.topLeft(), screen.size().expandedTo({1, 1})};
    settle();
}

void Viewport::fit()
{
    m_fits = true;
    settle();
}

void Viewport::zoom(double factor, QPointF screenPoint)
{
    const QPointF anchor = toPlane(screenPoint);
    m_scale = std::clamp(m_scale * factor, fittingScale(), largestScale);
    m_fits = m_scale <= fittingScale();
    m_centre = anchor - (screenPoint - m_screen.center()) / m_scale;
    settle();
}

void Viewport::pan(QPointF pixels)
{
    centreOn(m_centre - pixels / m_scale);
}

void Viewport::centreOn(QPointF planePoint)
{
    m_centre = planePoint;
    settle();
}

double Viewport::fittingScale() const
{
    return std::min({m_screen.width() / m_plane.width(), m_screen.height() / m_plane.height(), largestScale});
}

void Viewport::settle()
{
    m_scale = m_fits ? fittingScale() : std::max(m_scale, fittingScale());
    // An axis that is shorter than the screen may lie anywhere within it, or zooming could not keep to the pointer.
    const auto limit = [&](double centre, double length, double pixels) {
        const double half = pixels / m_scale / 2;
        return m_fits ? length / 2 : std::clamp(centre, std::min(half, length - half), std::max(half, length - half));
    };
    m_centre = {limit(m_centre.x(), m_plane.width(), m_screen.width()),
                limit(m_centre.y(), m_plane.height(), m_screen.height())};
}

QRectF Viewport::visible() const
{
    return m_fits ? plane() : QRectF(toPlane(m_screen.topLeft()), toPlane(m_screen.bottomRight())) & plane();
}

void Viewport::cover(query::Tile& tile, double pixelRatio, std::uint64_t mostCells) const
{
    const QRectF shown = visible();
    const double finest = std::max(1 / (m_scale * pixelRatio),
                                   std::sqrt(shown.width() * shown.height() / static_cast<double>(mostCells)));
    // Corners are multiples of the step, so that blocks keep their values while the picture pans.
    const auto span = [&](double from, double to, std::uint64_t& corner, std::uint32_t& cells) {
        corner = static_cast<std::uint64_t>(from) / tile.step * tile.step;
        const auto end = std::max(static_cast<std::uint64_t>(std::ceil(to)), corner + 1);
        cells = static_cast<std::uint32_t>((end - corner - 1) / tile.step + 1);
    };
    for (tile.step = static_cast<std::uint64_t>(std::ceil(std::max(finest, 1.0)));; tile.step += 1 + tile.step / 16) {
        span(shown.left(), std::min(shown.right(), m_plane.width()), tile.x, tile.columns);
        span(shown.top(), std::min(shown.bottom(), m_plane.height()), tile.y, tile.rows);
        if (std::uint64_t{tile.columns} * tile.rows <= std::max<std::uint64_t>(mostCells, 4))
            return;
    }
}

} // namespace kiln
