#include "widgets/buffers/charts/group_grid.h"

#include "widgets/buffers/charts/image_plane.h"
#include "widgets/buffers/charts/viewport.h"
#include "widgets/buffers/charts/work_groups.h"

#include <cmath>

namespace kiln {
namespace {

constexpr double finestSpacing = 4; // screen pixels

double along(const Shape& sizes, std::size_t axis, double otherwise)
{
    return axis < sizes.size() ? static_cast<double>(sizes[axis]) : otherwise;
}

template<typename Action>
void forEachEdge(double from, double to, double origin, double size, const Action& action)
{
    const auto last = static_cast<std::int64_t>(std::floor((to - origin) / size));
    for (auto i = static_cast<std::int64_t>(std::ceil((from - origin) / size)); i <= last; ++i)
        action(origin + static_cast<double>(i) * size);
}

} // namespace

GroupGrid::GroupGrid(const WorkGroups& groups, const ImagePlane& plane, std::uint64_t slice)
    : m_size(along(groups.local, 0, 1) * plane.spread, along(groups.local, 1, 1))
    , m_corner(along(groups.offset, 0, 0) * plane.spread, along(groups.offset, 1, 0))
{
    if (groups.local.size() > 1)
        return;
    // A launch with one dimension runs through the rows, and often still makes plain rectangles.
    const auto row = static_cast<double>(plane.width), length = m_size.width();
    m_corner.rx() -= static_cast<double>(plane.indexOf({.z = slice}));
    if (std::fmod(length, row) == 0 && std::fmod(m_corner.x(), row) == 0) {
        m_size = {row, length / row};
        m_corner = {0, m_corner.x() / row};
    } else {
        m_wraps = std::fmod(row, length) != 0;
    }
}

bool GroupGrid::isTooFine(const Viewport& viewport) const
{
    return std::min(m_size.width(), m_size.height()) * viewport.scale() < finestSpacing;
}

QList<QLineF> GroupGrid::lines(const Viewport& viewport) const
{
    QList<QLineF> lines;
    if (isTooFine(viewport))
        return lines;
    const QRectF shown = viewport.visible();
    const auto down = [&](double x, double top, double bottom) {
        lines.append({viewport.toScreen(QPointF(x, top)), viewport.toScreen(QPointF(x, bottom))});
    };
    const auto across = [&](double y, double left, double right) {
        if (left < right)
            lines.append({viewport.toScreen(QPointF(left, y)), viewport.toScreen(QPointF(right, y))});
    };
    const double row = viewport.plane().width(), length = m_size.width();
    if (!m_wraps) {
        forEachEdge(shown.left(), shown.right(), m_corner.x(), length,
                    [&](double x) { down(x, shown.top(), shown.bottom()); });
        forEachEdge(shown.top(), shown.bottom(), m_corner.y(), m_size.height(),
                    [&](double y) { across(y, shown.left(), shown.right()); });
        return lines;
    }
    forEachEdge(std::floor(shown.top()), shown.bottom(), 0, 1, [&](double y) {
        const double origin = m_corner.x() - y * row;
        forEachEdge(shown.left(), shown.right(), origin, length, [&](double x) { down(x, y, y + 1); });
        if (length <= row)
            return across(y, shown.left(), shown.right());
        // Only a group's first row's worth of elements have another group above them.
        forEachEdge(shown.left() - row, shown.right(), origin, length,
                    [&](double x) { across(y, std::max(x, shown.left()), std::min(x + row, shown.right())); });
    });
    return lines;
}

} // namespace kiln
