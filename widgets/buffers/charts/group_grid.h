#pragma once

#include <QLineF>
#include <QList>

namespace kiln {

struct ImagePlane;
class Viewport;
struct WorkGroups;

/// The edges of work-groups on a plane, supposing that each work-item writes the element at its global id.
class GroupGrid
{
public:
    /// The groups must have a local size.
    GroupGrid(const WorkGroups& groups, const ImagePlane& plane, std::uint64_t slice);

    /// Whether the grid's lines would hide the picture.
    bool isTooFine(const Viewport& viewport) const;
    /// Returns the lines in screen coordinates, or none while the grid is too fine.
    QList<QLineF> lines(const Viewport& viewport) const;

private:
    QSizeF m_size; ///< of a group, in elements
    QPointF m_corner; ///< of some group
    bool m_wraps = false; ///< each group is a run of elements that may go on in the next row
};

} // namespace kiln
