#pragma once

#include <filesystem>
#include <optional>

namespace kiln {

/// For a Python or C++ file that holds its kernels in strings: the file's text with all else turned into spaces, so
/// that every line keeps its number and its offset. Returns nothing for a file that is kernel source as it stands, and
/// refuses a host program whose kernels are computed.
std::optional<std::string> embeddedSourceOf(const std::filesystem::path& path, std::string_view text);

} // namespace kiln
