#include "core/model/paths.h"

#include <algorithm>

namespace kiln {

namespace fs = std::filesystem;

fs::path readFolderLink(const fs::path& folder)
{
    std::error_code missing;
    return folder.is_absolute() && fs::is_symlink(folder, missing) ? realPath(folder) : folder;
}

fs::path withoutDots(const fs::path& path, const LinkReader& readLink)
{
    fs::path done;
    for (const fs::path& part : path) {
        if (part == "..")
            done = readLink((done / "").lexically_normal().parent_path());
        done /= part;
    }
    return done.lexically_normal();
}

bool liesIn(const fs::path& path, const fs::path& folder)
{
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

fs::path realPath(const fs::path& path)
{
    constexpr int mostLinks = 40; // Linux gives up there too.
    std::error_code error;
    fs::path real = fs::absolute(path, error);
    for (int links = 0; links < mostLinks && fs::is_symlink(real, error); ++links)
        real = real.parent_path() / fs::read_symlink(real, error);
    const fs::path canonical = fs::weakly_canonical(real, error);
    return error ? real : canonical;
}

} // namespace kiln
