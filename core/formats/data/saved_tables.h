#pragma once

#include <filesystem>

// These functions tell a table that Kiln wrote from one that a person has written or added to.

namespace kiln {

/// Whether a table has only rows of numbers, below at most the names of a struct's fields, as writeTable() leaves it.
bool isSavedTable(const std::filesystem::path& path);

/// Whether a CSV file has no comment or blank line, and as many cells in each row as in its first.
bool hasOnlyFullRows(const std::filesystem::path& path);

} // namespace kiln
