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
    std::size_t written = 0; ///< cells, with those at the end that are empty
    bool isComment = false;

    std::size_t size() const { return m_ends.size(); }
    /// Empty past the end.
    std::string_view operator[](std::size_t column) const
    {
        if (column >= size())
            return {};
        const std::size_t start = column == 0 ? 0 : m_ends[column - 1];
        return {m_text.data() + start, m_ends[column] - start};
    }

    void add(std::string_view cell);
    void clear();

private:
    std::string m_text;
    std::vector<std::uint32_t> m_ends;
};

/// Calls `visit` for each line that is not blank, until it returns false. A space as the separator stands for any run
/// of blanks. A comment comes as the cells that follow its #.
void forEachRow(const std::filesystem::path& path, char separator, const std::function<bool(const Row&)>& visit,
                const std::stop_token& stop);

/// The same, with a separator that may be the wrong one: a quote that does not close soon only ends the rows.
void forFirstRows(const std::filesystem::path& path, char separator, const std::function<bool(const Row&)>& visit,
                  const std::stop_token& stop);

/// The separator that a first line of the form sep=; gives, as Excel reads it.
std::optional<char> declaredSeparator(const std::filesystem::path& path);

} // namespace kiln
