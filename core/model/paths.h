#pragma once

#include <filesystem>
#include <functional>

namespace kiln {

/// Gives the real path of a folder that is a symbolic link, and any other folder unchanged.
using LinkReader = std::function<std::filesystem::path(const std::filesystem::path& folder)>;

/// The LinkReader for this machine's disk.
std::filesystem::path readFolderLink(const std::filesystem::path& folder);

/// Removes each "." and ".." as the file system reads them: ".." leaves the folder that a link leads to, not the one
/// that holds the link. Other links keep their names, so that messages show the paths that the user wrote.
std::filesystem::path withoutDots(const std::filesystem::path& path, const LinkReader& readLink = readFolderLink);

/// Compares the names alone, so both paths must be absolute and without dots.
bool liesIn(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The absolute path with every link followed, even one that leads to no file yet.
std::filesystem::path realPath(const std::filesystem::path& path);

} // namespace kiln
