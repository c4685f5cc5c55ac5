#pragma once

#include "core/model/plan.h"
#include "core/os/shared_memory.h"

#include <filesystem>
#include <stop_token>

// These functions load buffers from files and save them to files. docs/data-files.md describes the formats.

namespace kiln {

/// Decides from the file's name alone.
bool isDataFile(const std::filesystem::path& path);
/// The extensions are in lower case, without the dot.
std::vector<std::string> dataFileExtensions(bool forSaving);
/// The RGBA format that holds a picture's values. Absent for any other file, and for one that cannot be read.
std::optional<ImageFormat> pictureFormat(const std::filesystem::path& path);

/// Fills in a layout's missing type (an empty name) or missing shape (no axes), as far as the file gives them.
/// Here and below, `array` chooses one in an archive.
void completeLayout(BufferLayout& layout, const std::filesystem::path& path, const std::stop_token& stop = {},
                    const std::string& array = {});

/// A file that is known to fit a buffer.
struct DataFile
{
    std::filesystem::path path;
    BufferLayout layout;
    std::optional<Number> scale;
    std::string key; ///< changes whenever the converted bytes may
    std::string place; ///< the workspace entry that names the file
    std::string array{};
    /// Data that were computed lie here in the buffer's own layout, and have no path.
    std::shared_ptr<const os::SharedMemory> memory{};
};

/// Validates all that needs no conversion of the data. A repeated call for an unchanged file is cheap.
DataFile openDataFile(const std::filesystem::path& path, const BufferLayout& layout,
                      const std::optional<Number>& scale = {}, const std::stop_token& stop = {},
                      const std::string& array = {});

using PieceSink = std::function<void(Bytes)>;

/// Gives the buffer's bytes in order, a few MiB at a time. A value that does not fit is an Error with its position.
void readDataFile(const DataFile& file, const PieceSink& sink, const std::stop_token& stop = {});

/// Gives `count` elements from `first` on.
using ElementSource = std::function<Bytes(std::uint64_t first, std::uint64_t count)>;

/// Refuses a name whose extension saveDataFile() does not know.
void checkDataFileName(const std::filesystem::path& path);

/// Writes a buffer, a piece at a time. If that fails, an older file stays as it was.
void saveDataFile(const std::filesystem::path& path, const BufferLayout& layout, const ElementSource& source);

struct SavedBuffer
{
    BufferLayout layout;
    ElementSource source;
};

/// Whether the file's format can hold several buffers.
bool isArchive(const std::filesystem::path& path);
void saveArchive(const std::filesystem::path& path, std::span<const SavedBuffer> buffers);

} // namespace kiln
