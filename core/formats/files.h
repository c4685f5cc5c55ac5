#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace kiln {

/// Returns the extension in lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

/// The size of a regular file, or an Error that says why it cannot be read.
std::uint64_t readableSize(const std::filesystem::path& path);

/// Up to `count` bytes from `offset`.
std::string readPart(const std::filesystem::path& path, std::uint64_t offset, std::size_t count);

using ByteSink = std::function<void(std::string_view)>;

/// Gives a whole file to `sink`, a few megabytes at a time.
void readPieces(const std::filesystem::path& path, const ByteSink& sink);

/// Refuses a path that cannot be written, and says why. It changes nothing.
void checkWritable(const std::filesystem::path& path);

/// Writes what `produce` gives its sink. If that fails, the old file stays as it was. A file keeps its owner, its
/// permissions and its links of both kinds, and a FIFO or a device is written to directly.
void writeAtomically(const std::filesystem::path& path, const std::function<void(const ByteSink&)>& produce);

/// Gives `path` the contents of a finished temporary file, as writeAtomically() would. The caller removes what is left
/// of the temporary file.
void moveIntoPlace(const std::filesystem::path& finished, const std::filesystem::path& path);

/// A text file, with the encoding details that are needed to write the same bytes back.
struct TextFile
{
    /// The text has no byte order mark. UTF-16 and UTF-32 become UTF-8; any other bytes stay as they are.
    std::string text;
    std::string byteOrderMark;
};

TextFile readText(const std::filesystem::path& path, std::size_t limit);
void writeText(const std::filesystem::path& path, const TextFile& file);

} // namespace kiln
