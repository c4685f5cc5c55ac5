#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace kiln {

/// One row of a table, without the empty cells at its end.
class Row
{
public:
    std::uint64_t number = 0; ///< from 1; blank lines and comments count
    std::size_t written = 0; ///< the number of cells, including empty ones at the end
    bool isComment = false;

    std::size_t size() const { return m_cells.size(); }
    /// Empty past the end.
    std::string_view operator[](std::size_t column) const
    {
        return column < size() ? std::string_view(m_text + m_cells[column].start, m_cells[column].length)
                               : std::string_view();
    }

    /// Adds a cell that lies in `text`, where the row's earlier cells lie too. The row does not copy it.
    void add(const std::string& text, std::size_t start, std::size_t length);
    void clear();

private:
    struct Cell
    {
        std::uint32_t start = 0, length = 0;
    };

    const char* m_text = nullptr;
    std::vector<Cell> m_cells;
};

template<typename Test>
std::size_t countCells(const Row& row, const Test& test)
{
    std::size_t count = 0;
    for (std::size_t column = 0; column < row.size(); ++column)
        count += test(row[column]) ? 1 : 0;
    return count;
}

std::size_t numbersIn(const Row& row);

/// Calls `visit` for each line that is not blank, until it returns false. A space as the separator stands for any run
/// of blanks. A comment comes as the cells that follow its #. `skim` sees each row's first line and number before
/// that, and returns true if the row need not be split.
void forEachRow(const std::filesystem::path& path, char separator, const std::function<bool(const Row&)>& visit,
                const std::stop_token& stop, const std::function<bool(std::string_view, std::uint64_t)>& skim = {});

/// Like forEachRow(), for a separator that may be wrong: a quote that does not close soon just ends the rows.
void forFirstRows(const std::filesystem::path& path, char separator, const std::function<bool(const Row&)>& visit,
                  const std::stop_token& stop);

/// The separator that a first line of the form sep=; gives, as Excel reads it.
std::optional<char> declaredSeparator(const std::filesystem::path& path);

} // namespace kiln
