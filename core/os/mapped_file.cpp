#include "core/os/mapped_file.h"

#include "core/model/error.h"
#include "core/os/descriptor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace kiln::os {

MappedFile::MappedFile(const std::filesystem::path& path, Access access)
{
    const bool isWritten = access == Access::Write;
    const Descriptor file(::open(path.c_str(), (isWritten ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK));
    struct stat status = {};
    const bool isOpen = file.number() >= 0 && ::fstat(file.number(), &status) == 0;
    if (isOpen && status.st_size == 0)
        return;
    void* map =
        isOpen ? ::mmap(nullptr, status.st_size, PROT_READ | (isWritten ? PROT_WRITE : 0), MAP_SHARED, file.number(), 0)
               : MAP_FAILED;
    if (map == MAP_FAILED)
        refuse("Cannot read {}: {}.", path.string(), std::generic_category().message(errno));
    m_bytes = {static_cast<std::byte*>(map), static_cast<std::size_t>(status.st_size)};
}

MappedFile::~MappedFile()
{
    if (!m_bytes.empty())
        ::munmap(m_bytes.data(), m_bytes.size());
}

} // namespace kiln::os
