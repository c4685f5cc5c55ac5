#include "core/formats/data/pandas_header.h"
#include "core/formats/data/plain_lines.h"
#include "core/formats/data/table.h"
#include "core/formats/data/table_cells.h"
#include "core/formats/data/table_rows.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostHeadings = 100;

/// How many numbers the first rows have when split at this separator. 0 unless it splits most rows that have any.
std::size_t trial(const fs::path& path, char separator, const std::stop_token& stop)
{
    std::size_t numbers = 0, rows = 0;
    int lead = 0; // split rows minus unsplit rows
    const auto count = [&](const Row& row) {
        const std::size_t found = row.isComment ? 0 : numbersIn(row);
        numbers += found;
        if (found > 0)
            lead += row.written > 1 ? 1 : -1;
        return row.isComment || (++rows < 2 * mostHeadings && numbers < 10'000);
    };
    forFirstRows(path, separator, count, stop);
    return lead > 0 ? numbers : 0;
}

char findSeparator(const fs::path& path, const std::stop_token& stop)
{
    const std::string extension = lowerCase(path.extension().string());
    std::size_t most = 0;
    char best = 0;
    // Commas are tried after semicolons and tabs, between which they are decimal commas. Spaces come last, since with
    // any other separator a space is more likely inside a number or a title.
    for (const char separator : {';', '\t', ',', ' '}) {
        const std::size_t numbers = trial(path, separator, stop);
        if (numbers > most && (separator != ' ' || best == 0 || extension == ".txt")) {
            most = numbers;
            best = separator;
        }
    }
    return best != 0 ? best : extension == ".tsv" ? '\t' : ',';
}

/// Takes a table's rows in turn.
class Survey
{
public:
    Survey(char separator, bool isDeclared)
        : m_table{separator}
        , m_isDeclared(isDeclared)
        , m_summarise(separator)
    {
    }

    void add(const Row& row)
    {
        if (m_table.rows > 0 && m_gap == 0 && row.number > m_lastRow + 1)
            m_gap = m_lastRow + 1;
        m_lastRow = row.number;
        if (row.isComment)
            noteComment(row);
        // pandas writes a row of NaN as bare separators, or as one empty cell in quotes if there is a single column.
        if (row.size() == 0) {
            if (!row.isComment && row.written == 1 && m_emptyCellRow == 0)
                m_emptyCellRow = row.number;
            if (!row.isComment && row.written > 1 && m_bareRow == 0)
                m_bareRow = row.number;
            return;
        }
        if (m_table.rows == 0 && (row.isComment || numbersIn(row) == 0))
            return addHeading(row);
        if (row.isComment)
            return;
        if (m_table.rows == 0)
            begin(row);
        addNumbers(row);
    }

    /// Counts a row that can show nothing new. If a cell is not a number after all, reading the table reports it.
    bool skim(std::string_view line, std::uint64_t number)
    {
        if (m_table.rows < thoroughRows || m_maySplitNumbers || m_pandasHeader.isPossible() || number != m_lastRow + 1
            || number < m_nextSkim)
            return false;
        const LineSummary summary = m_summarise(line);
        if (!summary.isPlain || summary.separators + 1 != m_table.columns || (summary.hasPoint && !m_point.isProven)) {
            m_nextSkim = number + 8; // the next rows are likely to be alike, and should not be looked at twice
            return false;
        }
        m_lastRow = number;
        countRow();
        return true;
    }

    Table finish()
    {
        if (m_table.rows == 0)
            refuseWithoutNumbers();
        checkMarks();
        if (m_table.columns == 1 && m_emptyCellRow != 0)
            m_table.faults[0] = {m_emptyCellRow, explainCell("")};
        if (const auto hashes = m_hashRows.find(m_table.columns); hashes != m_hashRows.end())
            m_table.faults[0] = {hashes->second, explainCell("###")};
        m_table.mayStartWithNumbering = m_table.rows > 1 && m_pandasHeader.isPossible();
        return std::move(m_table);
    }

private:
    /// A cell that shows something about the decimal mark.
    struct Evidence
    {
        std::uint64_t row = 0;
        std::size_t column = 0;
        std::string text;
        bool isProven = false; ///< some cell's mark cannot be a thousands separator
    };

    void addHeading(const Row& row)
    {
        if (!row.isComment)
            m_emptyCellRow = m_bareRow = 0; // that was a blank row under a title
        auto& headings = m_table.headings;
        if (row.isComment && !headings.empty() && headings.back().isComment)
            headings.pop_back(); // numpy.savetxt puts the names last
        if (headings.size() == mostHeadings)
            refuseWithoutNumbers();
        headings.push_back({row.number, {}, row.isComment});
        for (std::size_t column = 0; column < row.size(); ++column)
            headings.back().names.emplace_back(row[column]);
    }

    [[noreturn]] void refuseWithoutNumbers() const
    {
        for (const Table::Heading& heading : m_table.headings) {
            const auto cell = std::ranges::find_if(heading.names, resemblesValue);
            if (!heading.isComment && cell != heading.names.end())
                refuse("Row {}, column {}: {}", heading.row, cell - heading.names.begin() + 1, explainCell(*cell));
        }
        refuse("It has no numbers{}. Cells are separated by commas, semicolons, tabs or spaces.",
               m_table.headings.size() == mostHeadings ? fmt::format(" in its first {} rows", mostHeadings) : "");
    }

    /// Settles the number of columns, and makes sure that no row of data has been taken for a heading.
    void begin(const Row& first)
    {
        m_table.firstRow = first.number;
        m_table.columns = first.size();
        m_widthRow = first.number;
        const Table::Heading* widest = nullptr;
        for (const Table::Heading& heading : m_table.headings) {
            if (heading.isComment)
                continue;
            // "Channel 1" is a name, unless the columns have names already. "about 1.5" is not a name.
            const bool isBelowHeader = widest && widest->names.size() == first.size();
            const auto isNumber = [&](const std::string& word) {
                const Spelling spelling = spellingOf(word);
                return spelling.isNumber && (isBelowHeader || (spelling.mark != 0 && first.size() == 1));
            };
            const auto isValue = [&](const std::string& cell) {
                return resemblesValue(cell) || std::ranges::any_of(split(cell, ' '), isNumber);
            };
            if (heading.names.size() == first.size() && std::ranges::all_of(heading.names, isValue))
                refuse("Row {}, column 1: {}", heading.row, explainCell(heading.names.front()));
            if (!widest || heading.names.size() >= widest->names.size())
                widest = &heading;
        }
        const std::size_t names = widest ? widest->names.size() : 0;
        // Between spaces, a title's words cannot be told from names.
        if (names > 1 && m_table.separator != ' ') {
            m_table.columns = names;
            m_widthRow = widest->row;
        }
        m_maySplitNumbers = names == 1 && m_table.columns == 2 && m_table.separator == ',' && !m_isDeclared;
        if (m_table.headings.empty())
            m_pandasHeader = PandasHeader(m_table.columns);
        if (!widest && first[0].empty() && first[1] == "0")
            m_table.faults[0] = {first.number, std::string(unnamedColumnAdvice)};
    }

    /// A spreadsheet shows a number that is too wide as ###. Beside a comment in words, such a line is a ruler.
    void noteComment(const Row& row)
    {
        const auto isHashes = [](std::string_view cell) {
            return cell.size() >= 2 && cell.find_first_not_of('#') == std::string_view::npos;
        };
        if (!isHashes(row[0]) || countCells(row, isHashes) + numbersIn(row) < row.size()) {
            std::erase_if(m_hashRows, [&](const auto& entry) { return entry.second + 1 == row.number; });
            m_afterWords = row.number + 1;
        } else if (row.number != m_afterWords) {
            m_hashRows.emplace(row.size(), row.number);
        }
    }

    /// A blank line can stand for a row only if that has a single cell.
    void countRow()
    {
        ++m_table.rows;
        m_table.firstGap = m_table.columns == 1 && m_gap != 0 ? m_gap : m_bareRow;
    }

    void addNumbers(const Row& row)
    {
        const std::size_t columns = m_table.columns;
        if (row.size() > columns || row.written < columns)
            refuseRagged(row);
        countRow();
        for (std::size_t column = 0; column < columns; ++column) {
            const std::string_view cell = row[column];
            m_pandasHeader.add(cell);
            const Spelling spelling = spellingOf(cell);
            if (!spelling.isNumber || (spelling.mark == ',' && m_table.separator == ' ')) {
                if (m_table.faults.size() < mostFaults && !m_table.faults.contains(column))
                    m_table.faults[column] = {row.number, explainCell(cell)};
                continue;
            }
            if (spelling.mark != 0) {
                Evidence& evidence = spelling.mark == ',' ? m_comma : m_point;
                if (evidence.row == 0)
                    evidence = {row.number, column, std::string(cell)};
                evidence.isProven |= !spelling.mayBeThousands;
            }
            // A number with few digits, such as 1.5e10, is not meant to the last place.
            if (std::min(spelling.digits, spelling.wholeDigits) > 7)
                noteRounding(row, column);
        }
        m_maySplitNumbers = m_maySplitNumbers && m_point.row == 0 && m_comma.row == 0
                         && row[1].find_first_not_of("0123456789") == std::string_view::npos;
    }

    /// Only a column's first such number counts. If reading refuses that one, there is nothing to warn about.
    void noteRounding(const Row& row, std::size_t column)
    {
        m_isRounded.resize(m_table.columns);
        const IntegerConversion conversion =
            m_isRounded[column] ? IntegerConversion::Kept : conversionToFloat(row[column]);
        if (conversion != IntegerConversion::Kept)
            m_isRounded[column] = true;
        if (conversion == IntegerConversion::Rounded && m_table.roundings.size() < mostFaults)
            m_table.roundings.push_back({row.number, column, std::string(row[column])});
    }

    [[noreturn]] void refuseRagged(const Row& row) const
    {
        if (numbersIn(row) == 0)
            refuse("Row {}, column 1: {}", row.number, explainCell(row[0]));
        refuse("Row {} has {}, and row {} has {}. Every row needs the same number.{} Put # before a line that is no "
               "data.",
               row.number, plural(row.size() > m_table.columns ? row.size() : row.written, "cell"), m_widthRow,
               m_table.columns,
               m_table.separator == ',' ? " If the commas are decimal commas, add a first line sep=; to say so." : "");
    }

    void checkMarks() const
    {
        if (m_maySplitNumbers)
            refuse(
                "It has one name above two columns, so the comma in row {} may be a decimal comma. Add a first line: "
                "\"sep=;\" if it is, or \"sep=,\" if there are two columns.",
                m_table.firstRow);
        if (m_comma.row != 0 && m_point.row != 0)
            refuse("Row {}, column {} has {} with a comma, and row {}, column {} has {} with a point. Save the numbers "
                   "with one decimal mark and without thousands separators.",
                   m_comma.row, m_comma.column + 1, inQuotes(m_comma.text), m_point.row, m_point.column + 1,
                   inQuotes(m_point.text));
        // Spreadsheets write semicolons where the comma is the decimal mark, and the point then separates thousands.
        const Evidence& odd = m_table.separator == ';' ? m_point : m_comma;
        if (odd.row != 0 && !odd.isProven)
            refuse("Row {}, column {}: {} may have a thousands separator or a decimal mark. Remove thousands "
                   "separators, or write {}0 to show that it is a fraction.",
                   odd.row, odd.column + 1, inQuotes(odd.text), odd.text);
    }

    static constexpr std::size_t mostFaults = 1 << 16;
    static constexpr std::size_t thoroughRows = 100;

    Table m_table;
    bool m_isDeclared;
    LineSummariser m_summarise;
    std::uint64_t m_widthRow = 0;
    std::uint64_t m_emptyCellRow = 0;
    std::uint64_t m_lastRow = 0, m_gap = 0, m_nextSkim = 0;
    Evidence m_point, m_comma;
    std::vector<bool> m_isRounded; ///< by column
    std::uint64_t m_bareRow = 0, m_afterWords = 0;
    std::map<std::size_t, std::uint64_t> m_hashRows; ///< the first of each width
    PandasHeader m_pandasHeader;
    bool m_maySplitNumbers = false; ///< the two columns may be one number with a decimal comma
};

} // namespace

Contents examineTable(const fs::path& path, const std::stop_token& stop)
{
    const std::optional<char> declared = declaredSeparator(path);
    const char separator = declared ? *declared : findSeparator(path, stop);
    Survey survey(separator, declared.has_value());
    const auto add = [&](const Row& row) {
        survey.add(row);
        return true;
    };
    forEachRow(path, separator, add, stop, std::bind_front(&Survey::skim, &survey));
    auto table = std::make_shared<Table>(survey.finish());
    Shape shape{table->rows, table->columns};
    if (contains(shape, 1U))
        shape = {elementCount(shape)};
    return {.path = path,
            .storage = Contents::Storage::Table,
            .item = vectorType(Scalar::Float),
            .shape = shape,
            .table = std::move(table)};
}

} // namespace kiln
