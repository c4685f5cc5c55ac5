#pragma once

#include "core/formats/data/contents.h"
#include "core/formats/files.h"

struct zip;
struct zip_file;

namespace kiln {

/// The .npy file of one array in a NumPy archive.
class ArchivedArray
{
public:
    /// `name` may be empty if the archive has only one array.
    ArchivedArray(const std::filesystem::path& path, const std::string& name);

    std::uint64_t size() const { return m_size; }
    /// Fills as much of `out` as the file has, and returns that length. Going backwards starts the reading again.
    std::size_t read(std::uint64_t offset, std::span<std::byte> out);

private:
    std::unique_ptr<zip, void (*)(zip*)> m_archive;
    std::unique_ptr<zip_file, int (*)(zip_file*)> m_file;
    std::uint64_t m_index = 0, m_size = 0, m_position = 0;
};

Contents examineNpz(const std::filesystem::path& path, const std::string& array);

/// Stores each buffer uncompressed under its name, as numpy.savez does.
void writeNpz(std::span<const SavedBuffer> buffers, const ByteSink& write);

} // namespace kiln
