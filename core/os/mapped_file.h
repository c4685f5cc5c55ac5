#pragma once

#include <filesystem>
#include <span>

namespace kiln::os {

/// A file that is mapped into memory, and shared with all who map it.
class MappedFile
{
public:
    enum class Access { Read, Write };

    /// A failure is an Error.
    MappedFile(const std::filesystem::path& path, Access access);
    ~MappedFile();
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;

    std::span<std::byte> bytes() const { return m_bytes; }

private:
    std::span<std::byte> m_bytes;
};

} // namespace kiln::os
