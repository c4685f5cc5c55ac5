#pragma once

#include <filesystem>
#include <string>

// These functions tell Kiln's earlier results from the user's own work, so that saving again can replace them.

namespace kiln {

/// Whether a file has the form that a buffer gets when it is saved under that name.
bool isSavedData(const std::filesystem::path& path);

/// Whether a file is a device binary, with Kiln's header or raw.
bool isSavedBinary(const std::filesystem::path& path);

/// Whether a file is a trace, a table of tuning results, a device export, or a translation that nobody has edited.
bool isSavedReport(const std::filesystem::path& path);

/// Adds a checksum to a translation's first line, which is a comment, so that Kiln can tell whether it was edited.
std::string withChecksum(std::string translation);

/// Opens a comment in the first line of a report, which withChecksum() completes. The next line closes it.
constexpr std::string_view reportMark = "<!-- A report by Kiln.";

} // namespace kiln
