#pragma once

#include <QTemporaryDir>

#include <filesystem>
#include <string>

namespace kiln::test {

/// A temporary folder for one test's files.
class Scratch
{
public:
    std::filesystem::path path(std::string_view name = {}) const;
    /// Makes the folders on the way, and returns the file's path.
    std::filesystem::path write(std::string_view name, std::string_view content) const;
    std::string read(std::string_view name) const;

private:
    QTemporaryDir m_folder;
};

} // namespace kiln::test
