#include "core/formats/data/npy.h"
#include "core/formats/data/plain_lines.h"
#include "core/formats/data/table.h"
#include "core/formats/data/table_cells.h"
#include "core/formats/data/table_rows.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <numeric>
#include <set>
#include <utility>

namespace kiln {
namespace {

constexpr std::size_t absent = std::string::npos;
constexpr std::size_t repeated = absent - 1;

/// The column of each component: the one with its very name, or else with its name in another letter case.
std::vector<std::size_t> columnsUnder(const Table::Heading& heading, const Type& type)
{
    std::map<std::string, std::size_t> exact, folded;
    for (std::size_t column = 0; column < heading.names.size(); ++column) {
        const auto note = [&](auto& columns, const std::string& name) {
            if (const auto [entry, isNew] = columns.emplace(name, column); !isNew)
                entry->second = repeated;
        };
        note(exact, heading.names[column]);
        note(folded, lowerCase(heading.names[column]));
    }
    std::set<std::size_t> taken;
    std::vector<std::size_t> columns;
    for (const Component& component : type.components) {
        const auto same = exact.find(component.name);
        columns.push_back(same == exact.end() ? absent : same->second);
        taken.insert(columns.back());
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const auto alike = folded.find(lowerCase(type.components[i].name));
        if (columns[i] == absent && alike != folded.end() && taken.insert(alike->second).second)
            columns[i] = alike->second;
    }
    return columns;
}

std::size_t countFound(const std::vector<std::size_t>& columns)
{
    return columns.size() - std::ranges::count(columns, absent);
}

} // namespace

std::vector<std::size_t> namedColumns(const Contents& contents, const Type& type)
{
    if (type.components.front().name.empty())
        return {};
    const Table& table = *contents.table;
    const Table::Heading* header = nullptr;
    std::vector<std::size_t> columns;
    for (const Table::Heading& heading : table.headings) {
        if (heading.names.size() != table.columns)
            continue;
        auto found = columnsUnder(heading, type);
        // Words in a comment, or above the only column, are a header only if they name a field.
        const bool mayBeProse = heading.isComment || table.columns == 1;
        if ((countFound(found) > 0 || !mayBeProse) && (!header || countFound(found) > countFound(columns))) {
            header = &heading;
            columns = std::move(found);
        }
    }
    // Few people name a vector's lanes as OpenCL does.
    if (!header || (!holdsRecords(type) && countFound(columns) < columns.size()))
        return {};
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const std::string& name = type.components[i].name;
        if (columns[i] == absent)
            refuse("{}, row {}: The header has no column {}, which {} needs. {}", contents.name(), header->row,
                   inQuotes(name), type.name, suggestion(name, header->names));
        if (columns[i] == repeated)
            refuse("{}, row {}: Two columns are called {}. Rename one.", contents.name(), header->row, inQuotes(name));
    }
    return columns;
}

void checkCells(const Contents& contents, const Type& type)
{
    const Table& table = *contents.table;
    const std::vector<std::size_t> named = namedColumns(contents, type);
    const std::pair<const std::size_t, Table::Fault>* first = nullptr;
    for (const auto& fault : table.faults) {
        if ((!first || fault.second.row < first->second.row) && (named.empty() || contains(named, fault.first)))
            first = &fault;
    }
    if (first)
        refuse("{}, row {}, column {}: {}", contents.name(), first->second.row, first->first + 1,
               first->second.message);

    const auto header =
        std::ranges::find(table.headings.rbegin(), table.headings.rend(), false, &Table::Heading::isComment);
    if (named.empty() && header != table.headings.rend() && header->names.size() == table.columns
        && header->names.front().empty())
        refuse("{}, row {}, column 1: {}", contents.name(), header->row, unnamedColumnAdvice);
}

std::string warningAbout(const Contents& contents, const Type& type)
{
    if (!contents.table)
        return {};
    const std::vector<std::size_t> named = namedColumns(contents, type);
    // Without a header, one column's numbers go to every `period`-th component.
    const std::size_t period = std::gcd(contents.table->columns, type.components.size());
    for (const Table::Rounding& rounding : contents.table->roundings) {
        for (std::size_t i = 0; i < type.components.size(); ++i) {
            if (type.components[i].scalar == Scalar::Float
                && (named.empty() ? i % period == rounding.column % period : named[i] == rounding.column))
                return fmt::format(
                    "{}, row {}, column {}: A float cannot hold {} exactly, so it is rounded. To keep such "
                    "numbers, use long or double.",
                    contents.name(), rounding.row, rounding.column + 1, rounding.cell);
        }
    }
    return {};
}

void checkRowCount(const Contents& contents)
{
    const Table& table = *contents.table;
    // Excel saves an empty cell of a single column as a blank row, and pandas a row of NaN as bare separators.
    if (table.firstGap != 0)
        refuse(
            "{}, row {}: The blank row may be a missing value. Write nan there, remove the row, or give the buffer a "
            "\"shape\" to have blank rows skipped.",
            contents.name(), table.firstGap);
    if (table.mayStartWithNumbering)
        refuse("{}, row {}: The row {} that pandas gives to columns. Put # before it if it is. If it is data, "
               "write its 0 as 0.0, or give the buffer a \"shape\".",
               contents.name(), table.firstRow,
               table.columns == 1 ? "0 may be the first of the names" : "0, 1, … may be the names");
}

void readTable(const Contents& contents, const DataFile& file, const PieceSink& sink, const std::stop_token& stop)
{
    const Table& table = *contents.table;
    const Type& type = file.layout.type;
    const std::vector<std::size_t> named = namedColumns(contents, type);
    const std::uint64_t pieceElements = std::max<std::size_t>(pieceBytes / type.size, 1);
    std::uint64_t left = file.layout.count();
    Bytes piece;
    std::size_t filled = 0, component = 0;

    const auto take = [&](const Row& row, std::size_t column) {
        if (piece.empty()) {
            if (left == 0)
                refuse("{} changed while it was read. Run again.", contents.name());
            piece.resize(std::min(left, pieceElements) * type.size);
            left -= piece.size() / type.size;
        }
        const Component& to = type.components[component];
        try {
            storeCell(row[column], file.scale, to.scalar, &piece[filled + to.offset]);
        } catch (const Error& error) {
            refuse("{}, row {}, column {}: {}", contents.name(), row.number, column + 1, error.what());
        }
        if (++component < type.components.size())
            return;
        component = 0;
        filled += type.size;
        if (filled == piece.size()) {
            sink(std::exchange(piece, {}));
            filled = 0;
        }
    };
    const auto takeRow = [&](const Row& row) {
        if (row.number < table.firstRow || row.isComment || row.size() == 0)
            return true;
        for (std::size_t i = 0; i < (named.empty() ? table.columns : named.size()); ++i)
            take(row, named.empty() ? i : named[i]);
        return true;
    };
    // A plain line goes straight into the piece, unless it would begin or complete one.
    const Scalar scalar = type.components.front().scalar;
    const std::size_t lanes = type.components.size(), width = scalarSize(scalar);
    const bool isInOrder = named.empty() && !file.scale && !type.isAggregate() && lanes * width == type.size;
    const auto takePlainLine = [&](std::string_view line, std::uint64_t) {
        const std::size_t start = filled + component * width, end = start + table.columns * width;
        if (!isInOrder || end >= piece.size()
            || !readPlainLine(line, table.separator, scalar, std::span(piece).subspan(start, end - start)))
            return false;
        component = lanes == 1 ? 0 : (component + table.columns) % lanes;
        filled = end - component * width;
        return true;
    };
    forEachRow(contents.path, table.separator, takeRow, stop, takePlainLine);
    if (left > 0 || !piece.empty())
        refuse("{} changed while it was read. Run again.", contents.name());
}

} // namespace kiln
