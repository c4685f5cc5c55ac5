#include "widgets/common/column_raster.h"

#include <cmath>
#include <cstring>

namespace kiln {
namespace {

/// The pixel that a coordinate lies in, or the one just outside.
int pixelOf(double at, int size)
{
    return static_cast<int>(std::floor(std::clamp(at, -1.0, static_cast<double>(size))));
}

} // namespace

ColumnRaster::ColumnRaster(QSize size)
    : m_size(size.expandedTo({1, 1}))
{
}

void ColumnRaster::begin(const QColor& color)
{
    m_shapes.push_back({color.rgb(), std::vector<RowRange>(static_cast<std::size_t>(m_size.width()))});
}

void ColumnRaster::cover(int column, double y1, double y2)
{
    const int top = std::max(pixelOf(std::min(y1, y2), m_size.height()), 0);
    const int bottom = std::min(pixelOf(std::max(y1, y2), m_size.height()), m_size.height() - 1);
    if (column < 0 || column >= m_size.width() || top > bottom)
        return;
    RowRange& rows = m_shapes.back().columns[static_cast<std::size_t>(column)];
    rows = {std::min(rows.top, top), std::max(rows.bottom, bottom)};
}

void ColumnRaster::addLine(QPointF from, QPointF to)
{
    if (from.x() >= to.x())
        return addBox(from, to);
    const auto yAt = [&](int x) {
        return std::lerp(from.y(), to.y(), std::clamp((x - from.x()) / (to.x() - from.x()), 0.0, 1.0));
    };
    for (int x = pixelOf(from.x(), m_size.width()); x <= pixelOf(to.x(), m_size.width()); ++x)
        cover(x, yAt(x), yAt(x + 1));
}

void ColumnRaster::addBox(QPointF corner, QPointF opposite)
{
    for (int x = pixelOf(corner.x(), m_size.width()); x <= pixelOf(opposite.x(), m_size.width()); ++x)
        cover(x, corner.y(), opposite.y());
}

QImage ColumnRaster::image() const
{
    // Each row equals the one above it, except in the columns where some range starts or ends.
    std::vector<std::vector<std::size_t>> changes(static_cast<std::size_t>(m_size.height()) + 1);
    for (const Shape& shape : m_shapes) {
        for (std::size_t x = 0; x < shape.columns.size(); ++x) {
            if (const auto [top, bottom] = shape.columns[x]; top <= bottom) {
                changes[static_cast<std::size_t>(top)].push_back(x);
                changes[static_cast<std::size_t>(bottom) + 1].push_back(x);
            }
        }
    }
    QImage image(m_size, QImage::Format_ARGB32_Premultiplied);
    std::vector<QRgb> row(static_cast<std::size_t>(m_size.width()));
    for (int y = 0; y < m_size.height(); ++y) {
        for (const std::size_t x : changes[static_cast<std::size_t>(y)]) {
            int red = 0, green = 0, blue = 0, count = 0;
            for (const auto& [color, columns] : m_shapes) {
                if (y >= columns[x].top && y <= columns[x].bottom) {
                    red += qRed(color);
                    green += qGreen(color);
                    blue += qBlue(color);
                    ++count;
                }
            }
            row[x] = count == 0 ? 0 : qRgb(red / count, green / count, blue / count);
        }
        std::memcpy(image.scanLine(y), row.data(), row.size() * sizeof(QRgb));
    }
    return image;
}

} // namespace kiln
