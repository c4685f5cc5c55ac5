#pragma once

#include "core/formats/data/contents.h"

#include <map>

// Reads tables of numbers from CSV, TSV and plain text files.

namespace kiln {

struct Table
{
    /// A row above the numbers that may name the columns.
    struct Heading
    {
        std::uint64_t row = 0;
        std::vector<std::string> names;
        bool isComment = false;
    };
    struct Fault
    {
        std::uint64_t row = 0;
        std::string message;
    };
    /// A whole number that is written as a float might be, so that `float` rounds it instead of refusing it.
    struct Rounding
    {
        std::uint64_t row = 0;
        std::size_t column = 0;
        std::string cell;
    };

    char separator = ','; ///< a space stands for any run of blanks
    std::uint64_t firstRow = 0; ///< of the numbers; rows count from 1, as a spreadsheet shows them
    std::uint64_t rows = 0;
    std::size_t columns = 0;
    std::uint64_t firstGap = 0; ///< an empty row above numbers that may be missing values; 0 if there is none
    bool mayStartWithNumbering = false; ///< see PandasHeader
    std::vector<Rounding> roundings;
    std::vector<Heading> headings;
    std::map<std::size_t, Fault> faults; ///< each column's first fault, which matters only if the column is used
};

constexpr std::string_view unnamedColumnAdvice =
    "The column has no name, as the row numbers from pandas and R have none. Remove it, or name it if it is data.";

Contents examineTable(const std::filesystem::path& path, const std::stop_token& stop);

/// The column for each of the type's components, if a header names them. Empty if the numbers go in order.
std::vector<std::size_t> namedColumns(const Contents& contents, const Type& type);

/// Refuses a table that has anything but numbers in the columns that the type takes.
void checkCells(const Contents& contents, const Type& type);

/// Throws if it is unclear whether the table has one row more or less. A declared shape that fits avoids that.
void checkRowCount(const Contents& contents);

/// Returns a warning about a table that can be read but looks suspicious, or an empty string.
std::string warningAbout(const Contents& contents, const Type& type);

void readTable(const Contents& contents, const DataFile& file, const PieceSink& sink, const std::stop_token& stop);

} // namespace kiln
