#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace kiln {

/// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

/// The size of a regular file, or an Error that says why it cannot be read.
std::uint64_t readableSize(const std::filesystem::path& path);

/// Up to `count` bytes from `offset`.
std::string readPart(const std::filesystem::path& path, std::uint64_t offset, std::size_t count);

using ByteSink = std::function<void(std::string_view)>;

/// Writes what `produce` gives its sink. If anything fails, the old file stays as it was.
void writeAtomically(const std::filesystem::path& path, const std::function<void(const ByteSink&)>& produce);

/// A text file, and what it takes to write the same bytes back.
struct TextFile
{
    /// Without its byte order mark. UTF-16 and UTF-32 become UTF-8; any other bytes stay as they are.
    std::string text;
    std::string byteOrderMark;
};

TextFile readText(const std::filesystem::path& path, std::size_t limit);
void writeText(const std::filesystem::path& path, const TextFile& file);

} // namespace kiln
