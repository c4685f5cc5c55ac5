#pragma once

#include "core/formats/files.h"
#include "core/os/temporary_folder.h"

#include <map>
#include <memory>
#include <stop_token>
#include <vector>

namespace kiln {

struct WrittenFile
{
    std::filesystem::path path;
    std::filesystem::path origin; ///< the real path of the user's file that it was made from, if any
};

/// Writes a set of files all together or not at all. Until commit(), they wait in a hidden folder at the destination.
class NewFiles
{
public:
    /// Makes `folder` if it is missing. Unless `replaces` is set, an existing file with other contents is an Error.
    NewFiles(std::filesystem::path folder, bool replaces, std::stop_token stop);
    ~NewFiles();
    NewFiles(const NewFiles&) = delete;
    NewFiles& operator=(const NewFiles&) = delete;

    /// Where to write the file with this relative name, which cannot leave the folder.
    std::filesystem::path stage(const std::filesystem::path& name, const std::filesystem::path& origin = {});
    void add(const std::filesystem::path& name, std::string_view content, const std::filesystem::path& origin = {});
    void copy(const std::filesystem::path& name, const std::filesystem::path& origin);
    /// Moves all files into place, and lists them in the order that they were staged.
    std::vector<WrittenFile> commit();

private:
    std::filesystem::path m_folder;
    std::unique_ptr<os::TemporaryFolder> m_waiting;
    std::vector<std::filesystem::path> m_names, m_madeFolders;
    std::map<std::filesystem::path, std::filesystem::path> m_origins; ///< by name
    bool m_replaces;
    std::stop_token m_stop;
};

} // namespace kiln
