#pragma once

#include "core/formats/files.h"

#include <vector>

namespace kiln {

/// Files that appear together or not at all. They wait in a hidden folder among their places.
class NewFiles
{
public:
    /// Ends the message about a file that is in the way.
    static constexpr std::string_view replacingAdvice = "Choose another place, or replace it with --force.";

    /// Makes `folder` if it is missing. Unless it `replaces`, a file that is there with other contents is an Error.
    NewFiles(std::filesystem::path folder, bool replaces);
    ~NewFiles();
    NewFiles(const NewFiles&) = delete;
    NewFiles& operator=(const NewFiles&) = delete;

    /// Where to write the file with this relative name, which cannot leave the folder.
    std::filesystem::path stage(const std::filesystem::path& name);
    void add(const std::filesystem::path& name, std::string_view content);
    /// Moves all into place, and gives their paths in the order that they were staged.
    std::vector<std::filesystem::path> commit();

private:
    std::filesystem::path m_folder, m_waiting;
    std::vector<std::filesystem::path> m_names, m_madeFolders;
    bool m_replaces;
};

} // namespace kiln
