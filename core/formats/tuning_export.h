#pragma once

#include "core/model/tuning.h"

#include <filesystem>

namespace kiln {

/// Refuses a name that saveSearch() does not know.
void checkSearchFileName(const std::filesystem::path& path);
/// Writes a table for .csv, and the T4 results format for .json.
void saveSearch(const std::filesystem::path& path, const Search& search);

void checkSweepFileName(const std::filesystem::path& path);
/// Writes a table with a row for each point.
void saveSweep(const std::filesystem::path& path, const Sweep& sweep);

} // namespace kiln
