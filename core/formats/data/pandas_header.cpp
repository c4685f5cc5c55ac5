#include "core/formats/data/pandas_header.h"

#include "core/formats/data/table_cells.h"
#include "core/model/text.h"

namespace kiln {

PandasHeader::PandasHeader(std::size_t columns)
    : m_columns(columns)
    , m_isPossible(true)
{
}

void PandasHeader::add(std::string_view cell)
{
    if (!m_isPossible)
        return;
    const std::size_t row = m_cells / m_columns, column = m_cells % m_columns;
    ++m_cells;
    const bool isInteger = cell.find_first_not_of("+-0123456789") == std::string_view::npos;
    if (row == 1)
        m_holdsIntegers.push_back(isInteger);
    m_isPossible =
        row == 0 ? cell == std::to_string(column) : spellingOf(cell).isNumber && m_holdsIntegers[column] == isInteger;
    if (m_cells == 2 * m_columns && !contains(m_holdsIntegers, false))
        m_isPossible = false;
}

} // namespace kiln
