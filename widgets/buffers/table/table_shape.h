#pragma once

#include "core/model/plan.h"

namespace kiln {

/// How a buffer's numbers are laid out in rows and columns.
///
/// A row is the fastest axis, with a column for each lane of each element. A one-dimensional buffer, or one whose
/// rows would be too wide, is wrapped instead.
class TableShape
{
public:
    TableShape() = default;
    explicit TableShape(BufferLayout layout);
    /// Sixteen bytes a row, titled by their offset.
    static TableShape dump(std::string name, std::uint64_t bytes);

    const BufferLayout& layout() const { return m_layout; }
    std::uint64_t rows() const { return (m_count + m_perRow - 1) / m_perRow; }
    int columns() const;
    std::uint64_t elementsPerRow() const { return m_perRow; }
    bool isDump() const { return m_isDump; }

    struct Cell
    {
        std::uint64_t element = 0;
        const Component* component = nullptr; ///< null past the end of the buffer
    };
    Cell cellAt(std::uint64_t row, int column) const;
    std::pair<std::uint64_t, int> placeOf(std::uint64_t element) const;

    std::string rowTitle(std::uint64_t row) const;
    std::string columnTitle(int column) const;

private:
    BufferLayout m_layout;
    std::uint64_t m_count = 0;
    std::uint64_t m_perRow = 1; ///< elements
    bool m_isWrapped = true;
    bool m_isDump = false;
};

} // namespace kiln
