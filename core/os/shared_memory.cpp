#include "core/os/shared_memory.h"

#include <fmt/format.h>

#include <sys/mman.h>
#include <unistd.h>

namespace kiln::os {

SharedMemory::SharedMemory(std::size_t bytes)
    : m_file(Descriptor::checked(::memfd_create("kiln", MFD_CLOEXEC)))
{
    if (bytes == 0)
        return;
    void* map = ::ftruncate(m_file.number(), static_cast<off_t>(bytes)) == 0
                  ? ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, m_file.number(), 0)
                  : MAP_FAILED;
    if (map == MAP_FAILED)
        throw std::bad_alloc();
    m_bytes = {static_cast<std::byte*>(map), bytes};
}

SharedMemory::~SharedMemory()
{
    if (!m_bytes.empty())
        ::munmap(m_bytes.data(), m_bytes.size());
}

std::filesystem::path SharedMemory::path() const
{
    return fmt::format("/proc/{}/fd/{}", ::getpid(), m_file.number());
}

void SharedMemory::preferHugePages(std::size_t offset, std::size_t bytes) const
{
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    constexpr int collapse = 25; // MADV_COLLAPSE, which glibc 2.36 lacks. Linux before 6.1 refuses it, harmlessly.
    for (std::size_t at = (offset + hugePage - 1) / hugePage * hugePage;
         at < offset + bytes && at + hugePage <= m_bytes.size(); at += hugePage) {
        m_bytes[at] = {}; // Only a range that has a page can be collapsed.
        if (::madvise(&m_bytes[at], hugePage, collapse) != 0)
            return;
    }
}

} // namespace kiln::os
