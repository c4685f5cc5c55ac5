#include "widgets/profile/grid_map.h"

#include "widgets/common/color_map.h"
#include "widgets/common/style/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace kiln {
namespace {

constexpr int scaleWidth = 72;

QColor shadeOf(double share)
{
    return blend(colors().line, colors().accent, 0.15 + 0.85 * share);
}

} // namespace

GridMap::GridMap(const QString& accessibleName)
{
    setAccessibleName(accessibleName);
    setMouseTracking(true);
    followTheme(this, [this] { shade(); });
}

void GridMap::display(Grid grid, bool keepsShape)
{
    m_grid = std::move(grid);
    m_keepsShape = keepsShape;
    m_most = m_grid.values.empty() ? 0 : std::ranges::max(m_grid.values);
    shade();
}

void GridMap::shade()
{
    m_image = QImage(static_cast<int>(m_grid.columns), static_cast<int>(m_grid.rows), QImage::Format_ARGB32);
    ColorTable table;
    for (std::size_t i = 0; i < table.size(); ++i)
        table[i] = shadeOf(static_cast<double>(i) / (table.size() - 1)).rgb();
    std::ranges::transform(m_grid.values, reinterpret_cast<QRgb*>(m_image.bits()), [&](float value) {
        return value > 0 ? table.at(static_cast<std::size_t>(value / m_most * (table.size() - 1))) : 0;
    });
    update();
}

QRect GridMap::area() const
{
    constexpr int thinnest = 12;
    const QRect room = rect().adjusted(8, 4, -scaleWidth, -4);
    const QSize fitted = m_image.size().scaled(room.size(), Qt::KeepAspectRatio).expandedTo({thinnest, thinnest});
    return {room.topLeft(), m_keepsShape ? fitted : room.size()};
}

void GridMap::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    const QRect picture = area();
    if (m_image.isNull() || picture.isEmpty())
        return;
    painter.fillRect(picture, colors().line);
    // Rows and columns that share a pixel are averaged, and those that have several stay sharp.
    painter.drawImage(picture, m_image.scaled(m_image.size().boundedTo(picture.size()), Qt::IgnoreAspectRatio,
                                              Qt::SmoothTransformation));

    const QRect bar(picture.right() + 10, picture.top(), 10, std::max(picture.height(), 3 * fontMetrics().height()));
    for (int y = 0; y < bar.height(); ++y)
        painter.fillRect(bar.left(), bar.bottom() - y, bar.width(), 1, shadeOf(1.0 * y / bar.height()));
    const QRect labels = bar.adjusted(14, 0, scaleWidth, 0);
    painter.setPen(colors().muted);
    painter.drawText(labels, Qt::AlignTop, QString::number(m_most, 'g', 4));
    painter.drawText(labels, Qt::AlignBottom, "> 0");
}

void GridMap::mouseMoveEvent(QMouseEvent* event)
{
    const QRect picture = area();
    if (m_image.isNull() || !picture.contains(event->pos()))
        return emit pointed({}, 0);
    const QPoint at = event->pos() - picture.topLeft();
    const QPoint cell(at.x() * m_image.width() / picture.width(), at.y() * m_image.height() / picture.height());
    emit pointed(cell, m_grid.values.at(cell.y() * m_grid.columns + cell.x()));
}

void GridMap::leaveEvent(QEvent*)
{
    emit pointed({}, 0);
}

} // namespace kiln
