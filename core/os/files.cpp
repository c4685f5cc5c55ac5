#include "core/os/files.h"

#include "core/model/error.h"
#include "core/model/paths.h"
#include "core/model/text.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace kiln::os {
namespace {

namespace fs = std::filesystem;

/// Reports the failure of a system call, under the name that the user gave the file.
void requireWritten(bool isDone, const fs::path& path)
{
    if (isDone)
        return;
    const int error = errno;
    if (error == EINTR) // Only a request to stop interrupts a call, such as the wait for a FIFO's reader.
        throw Error({Status::Stopped, "Stopped."});
    refuse("Cannot write {}: {}.{}", path.string(), std::generic_category().message(error),
           error == ENOSPC || error == EDQUOT ? " The disk is full: free some space, or choose another place." : "");
}

/// Owns a descriptor that is open for writing. QFile would lose the reason for a failed write.
class OpenFile
{
public:
    OpenFile(int descriptor, fs::path path)
        : m_file(descriptor < 0 ? nullptr : ::fdopen(descriptor, "w"))
        , m_path(std::move(path))
    {
        requireWritten(m_file != nullptr, m_path);
    }
    ~OpenFile() { std::fclose(m_file); }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    int descriptor() const { return ::fileno(m_file); }

    void fill(const Producer& produce)
    {
        produce([this](std::string_view bytes) {
            requireWritten(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, m_file) == 1, m_path);
        });
        // A FIFO or a device cannot be synchronised.
        requireWritten(std::fflush(m_file) == 0 && (::fdatasync(descriptor()) == 0 || errno == EINVAL), m_path);
    }

private:
    std::FILE* m_file;
    fs::path m_path;
};

/// Access control lists are among a file's extended attributes.
void copyAttributes(const fs::path& from, const fs::path& to)
{
    std::string names(XATTR_LIST_MAX, '\0'), value(XATTR_SIZE_MAX, '\0');
    names.resize(std::max<ssize_t>(::listxattr(from.c_str(), names.data(), names.size()), 0));
    for (const std::string& name : split(names, '\0')) {
        if (const ssize_t size = ::getxattr(from.c_str(), name.c_str(), value.data(), value.size()); size >= 0)
            ::setxattr(to.c_str(), name.c_str(), value.data(), size, 0);
    }
}

} // namespace

std::error_code writeDenial(const fs::path& path)
{
    return {::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0 ? 0 : errno, std::generic_category()};
}

void writeSpecialFile(const fs::path& path, const Producer& produce)
{
    OpenFile(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY), path).fill(produce);
}

void writeReplacement(const fs::path& temporary, const fs::path& path, const Producer& produce)
{
    const mode_t mode = fs::exists(path) ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    // The file gets its name only once it is whole, so a process that is killed leaves nothing. Some file systems have
    // no unnamed files.
    const int unnamed = ::open(temporary.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    OpenFile file(unnamed >= 0 ? unnamed : ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode),
                  path);
    file.fill(produce);
    const std::string link = fmt::format("/proc/self/fd/{}", unnamed);
    requireWritten(unnamed < 0 || ::linkat(AT_FDCWD, link.c_str(), AT_FDCWD, temporary.c_str(), AT_SYMLINK_FOLLOW) == 0,
                   path);
}

bool replaceByRenaming(const fs::path& finished, const fs::path& path)
{
    if (struct stat old = {}; ::stat(path.c_str(), &old) == 0) {
        if (!S_ISREG(old.st_mode) || old.st_nlink > 1 || ::chown(finished.c_str(), old.st_uid, old.st_gid) != 0)
            return false;
        ::chmod(finished.c_str(), old.st_mode & ALLPERMS);
        copyAttributes(path, finished);
    }
    return ::rename(finished.c_str(), realPath(path).c_str()) == 0;
}

void overwrite(const fs::path& path, std::uint64_t size, const Producer& produce)
{
    OpenFile file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, DEFFILEMODE), path);
    const auto length = static_cast<off_t>(size);
    const bool isRegular = fs::is_regular_file(path);
    if (isRegular && size > 0)
        requireWritten(::fallocate(file.descriptor(), FALLOC_FL_KEEP_SIZE, 0, length) == 0 || errno == EOPNOTSUPP,
                       path);
    file.fill(produce);
    requireWritten(!isRegular || ::ftruncate(file.descriptor(), length) == 0, path);
}

std::string changeStamp(const fs::path& path)
{
    struct stat status = {};
    ::stat(path.c_str(), &status);
    return fmt::format("{} {}.{}", status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::vector<fs::path> entriesOf(const fs::path& folder)
{
    std::error_code missing;
    std::vector<fs::path> entries(fs::directory_iterator(folder, missing), {});
    std::ranges::sort(entries);
    return entries;
}

bool matchesPattern(const std::string& name, const std::string& pattern)
{
    return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

} // namespace kiln::os
