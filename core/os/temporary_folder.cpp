#include "core/os/temporary_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>

namespace kiln::os {
namespace {

namespace fs = std::filesystem;

Descriptor openFolder(const fs::path& folder)
{
    return Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

} // namespace

TemporaryFolder::TemporaryFolder(const fs::path& parent, std::string_view prefix)
{
    // Another process may take the new folder for abandoned, and remove it, before it is locked.
    while (!fs::exists(m_path)) {
        std::string name = (parent / prefix).string() + "XXXXXX";
        if (!::mkdtemp(name.data())) {
            const std::error_code error(errno, std::generic_category());
            throw fs::filesystem_error("cannot make a folder", name, error);
        }
        m_path = name;
        m_lock = openFolder(m_path);
        ::flock(m_lock.number(), LOCK_EX);
    }
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
}

void TemporaryFolder::removeAbandoned(const fs::path& parent, std::string_view prefix)
{
    std::error_code ignored;
    for (const fs::path& folder : fs::directory_iterator(parent, ignored)) {
        if (!folder.filename().string().starts_with(prefix))
            continue;
        if (const Descriptor lock = openFolder(folder); ::flock(lock.number(), LOCK_EX | LOCK_NB) == 0)
            fs::remove_all(folder, ignored);
    }
}

} // namespace kiln::os
