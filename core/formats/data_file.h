#pragma once

#include "core/model/plan.h"

#include <filesystem>

namespace kiln {

/// Where a data file's numbers lie and what they are, read from its header alone.
struct DataFile
{
    std::filesystem::path path;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    Shape shape; ///< in scalars; empty for a raw file
    Generator::Array array; ///< its key changes whenever the file does
    std::optional<Scalar> scalar; ///< absent for raw bytes in the buffer's own layout
};

/// By the extension: .npy, or raw .bin and .raw.
DataFile openDataFile(const std::filesystem::path& path);

/// Gives `count` elements from `first` on.
using ElementSource = std::function<Bytes(std::uint64_t first, std::uint64_t count)>;

/// Refuses a name whose extension saveDataFile() does not know.
void checkDataFileName(const std::filesystem::path& path);

/// Writes a buffer, a piece at a time. In .npy, a vector's lanes are the last axis.
void saveDataFile(const std::filesystem::path& path, const BufferLayout& layout, const ElementSource& source);

} // namespace kiln
