#pragma once

#include "core/model/program.h"
#include "core/os/temporary_folder.h"

#include <memory>

namespace kiln {

/// A program's files in a private folder, which is the working directory while this lives.
///
/// Drivers cannot take -I with a space, let the working directory's headers win, and ignore #line in their logs. So the
/// user's tree is mirrored, each include folder gets a link with a plain name, and the source that the driver is given
/// only includes the user's, each of which then keeps its own name and lines.
class Staging
{
public:
    explicit Staging(const ProgramSource& program, std::string_view afterPrelude = {});

    const std::string& source() const { return m_source; }
    const std::string& options() const { return m_options; }
    /// Puts the user's paths in place of the staged ones.
    std::string restorePaths(std::string log) const;
    /// The user's path of a file that a built program's debug information names; empty if it is none of theirs.
    static std::string userPath(const BuildUnits& units, const std::string& staged);

    /// Removes the folders of workers that were killed while building.
    static void removeAbandoned();
    /// Makes later builds remove their folders in the background. A worker that exits soon would leave folders behind.
    static void removeInBackground();

private:
    /// A temporary folder that is the working directory while it lives.
    class Folder
    {
    public:
        Folder();
        ~Folder();

    private:
        std::unique_ptr<os::TemporaryFolder> m_folder;
        std::filesystem::path m_previous;
    };

    Folder m_folder;
    std::vector<std::string> m_includeFolders;
    std::string m_source;
    std::string m_options;
};

} // namespace kiln
