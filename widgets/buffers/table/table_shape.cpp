#include "widgets/buffers/table/table_shape.h"

#include <fmt/format.h>

namespace kiln {
namespace {

constexpr std::uint64_t mostColumns = 1 << 16;
constexpr std::uint64_t wrappedColumns = 8;
constexpr std::uint64_t dumpColumns = 16;

} // namespace

TableShape::TableShape(BufferLayout layout)
    : m_layout(std::move(layout))
    , m_count(m_layout.count())
{
    const std::uint64_t lanes = m_layout.type.components.size();
    m_isWrapped = m_layout.shape.size() < 2 || m_count == 0 || m_layout.shape.back() > mostColumns / lanes;
    m_perRow = !m_isWrapped ? m_layout.shape.back()
             : lanes > 1    ? 1
                            : std::clamp<std::uint64_t>(m_count, 1, wrappedColumns);
}

TableShape TableShape::dump(std::string name, std::uint64_t bytes)
{
    TableShape shape({std::move(name), vectorType(Scalar::UChar), {bytes}});
    shape.m_perRow = dumpColumns;
    shape.m_isDump = true;
    return shape;
}

int TableShape::columns() const
{
    return static_cast<int>(m_perRow * m_layout.type.components.size());
}

TableShape::Cell TableShape::cellAt(std::uint64_t row, int column) const
{
    const auto& components = m_layout.type.components;
    const std::uint64_t element = row * m_perRow + column / components.size();
    return {element, element < m_count ? &components[column % components.size()] : nullptr};
}

std::pair<std::uint64_t, int> TableShape::placeOf(std::uint64_t element) const
{
    return {element / m_perRow, static_cast<int>(element % m_perRow * m_layout.type.components.size())};
}

std::string TableShape::rowTitle(std::uint64_t row) const
{
    if (m_isDump)
        return fmt::format("{:08x}", row * m_perRow);
    if (m_isWrapped)
        return std::to_string(row * m_perRow);
    Shape position(m_layout.shape.size() - 1);
    for (std::size_t axis = position.size(); axis-- > 0; row /= m_layout.shape[axis])
        position[axis] = row % m_layout.shape[axis];
    return fmt::format("{}", fmt::join(position, ", "));
}

std::string TableShape::columnTitle(int column) const
{
    if (m_isDump)
        return fmt::format("{:x}", column);
    const auto& components = m_layout.type.components;
    const std::string& lane = components[column % components.size()].name;
    const std::size_t element = column / components.size();
    if (m_isWrapped)
        return lane.empty() ? fmt::format("+{}", element) : lane;
    return lane.empty() ? std::to_string(element) : fmt::format("{}.{}", element, lane);
}

} // namespace kiln
