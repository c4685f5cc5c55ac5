#pragma once

#include "core/model/queries.h"
#include "widgets/common/color_map.h"
#include "widgets/common/interval.h"

#include <QImage>

namespace kiln {

/// How a tile's values become colours.
struct Shading
{
    Interval range;
    ColorTable table{}; ///< for a heat map
    bool isColor = false;
    bool hasAlpha = false; ///< else a fourth value is ignored
    double opaque = 1; ///< the alpha that hides the background
    bool isDifference = false; ///< every value other than 0 is then an anomaly

    bool operator==(const Shading&) const = default;
};

/// A tile, coloured: a pixel for each of its cells.
struct Picture
{
    /// An anomalous cell of a kind that is so rare that it needs a mark to be seen.
    struct CellMark
    {
        QPoint cell;
        QRgb color = 0;
    };

    QImage image;
    QPointF corner; ///< in the plane
    double step = 1;
    std::vector<CellMark> cellMarks;
    bool hasInfinity = false, hasNegativeInfinity = false;

    QRectF extent() const { return {corner, QSizeF(image.size()) * step}; }
    QPointF centreOf(QPoint cell) const { return corner + (QPointF(cell) + QPointF(0.5, 0.5)) * step; }
};

Picture shade(const query::Tile& tile, const query::Tile::Answer& answer, const Shading& shading);

/// Returns a NaN among one pixel's values if there is one, else the value that is farthest from zero.
const double* worstAnomaly(std::span<const double> values);

} // namespace kiln
