#include "core/formats/data/saved_tables.h"

#include "core/formats/data/table_cells.h"
#include "core/formats/data/table_rows.h"
#include "core/formats/files.h"
#include "core/model/error.h"

namespace kiln {
namespace {

/// How many rows a table has, or 0 unless all are equally wide and pass `test`.
std::uint64_t countEvenRows(const std::filesystem::path& path, char separator,
                            const std::function<bool(const Row&)>& test)
{
    std::uint64_t rows = 0;
    std::size_t width = 0;
    bool isEven = true;
    const auto visit = [&](const Row& row) {
        width = rows == 0 ? row.written : width;
        return isEven = row.number == ++rows && !row.isComment && row.written == width && test(row);
    };
    return attempt([&] { forEachRow(path, separator, visit, {}); }).ok() && isEven ? rows : 0;
}

bool isComponentName(std::string_view cell)
{
    return !cell.empty() && std::ranges::all_of(cell, [](unsigned char c) {
        return c >= 0x80 || std::isalnum(c) != 0
            || std::string_view("_$.[]").find(static_cast<char>(c)) != std::string_view::npos;
    });
}

} // namespace

bool isSavedTable(const std::filesystem::path& path)
{
    std::uint64_t headers = 0;
    const auto test = [&](const Row& row) {
        if (numbersIn(row) == row.written)
            return true;
        ++headers;
        return row.number == 1 && countCells(row, isComponentName) == row.written;
    };
    const std::uint64_t rows = countEvenRows(path, extensionOf(path) == ".tsv" ? '\t' : ',', test);
    return rows > headers;
}

bool hasOnlyFullRows(const std::filesystem::path& path)
{
    return countEvenRows(path, ',', [](const Row&) { return true; }) > 0;
}

} // namespace kiln
