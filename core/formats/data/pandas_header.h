#pragma once

#include <string_view>
#include <vector>

namespace kiln {

/// Tells whether a table's first row may be the names 0, 1, … that pandas gives to columns. pandas writes a column's
/// whole numbers as 5.0 if it holds floats, so a column with both 5 and 0.5 shows that the first row is data. A table
/// of integers alone shows nothing either way, and counts as data.
class PandasHeader
{
public:
    PandasHeader() = default;
    explicit PandasHeader(std::size_t columns);

    /// Takes the table's cells in order.
    void add(std::string_view cell);
    /// Whether no cell so far rules it out.
    bool isPossible() const { return m_isPossible; }

private:
    std::size_t m_columns = 0, m_cells = 0;
    std::vector<bool> m_holdsIntegers; ///< by column
    bool m_isPossible = false;
};

} // namespace kiln
