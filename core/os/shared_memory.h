#pragma once

#include "core/os/descriptor.h"

#include <filesystem>
#include <span>

namespace kiln::os {

/// Zeroed memory that the user's other processes can map. It has no file on a disk, so a killed process leaves nothing.
class SharedMemory
{
public:
    /// A failure throws.
    explicit SharedMemory(std::size_t bytes);
    ~SharedMemory();
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;

    std::span<std::byte> bytes() const { return m_bytes; }
    /// Opens the memory as a file, for as long as this object lives.
    std::filesystem::path path() const;
    /// Asks for huge pages in a part that is yet to be written, which makes filling and mapping it several times
    /// faster.
    void preferHugePages(std::size_t offset, std::size_t bytes) const;

private:
    Descriptor m_file;
    std::span<std::byte> m_bytes;
};

} // namespace kiln::os
