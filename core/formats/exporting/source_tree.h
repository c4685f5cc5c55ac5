#pragma once

#include "core/model/program.h"

#include <filesystem>

namespace kiln {

/// Sources and headers that are being copied to another folder. They keep their relative paths, so that an #include
/// finds the same file as before, even if another file has the same name.
class SourceTree
{
public:
    /// Throws if the copy of the program would include a different header than the original does.
    void add(const ProgramSource& program);

    /// The deepest folder that contains all the needed files.
    const std::filesystem::path& root() const { return m_root; }
    /// The include folders that lead to any of the files.
    const std::vector<std::string>& folders() const { return m_folders; }

private:
    void reach(const std::filesystem::path& folder);

    std::filesystem::path m_root;
    std::vector<std::string> m_folders;
};

/// A file's text for the copy. Each #include that is absolute, goes up from a symbolic link, or needs one of
/// `lostFolders`, becomes relative to the file, and withRelativeMacros() applies.
std::string withRelativeIncludes(const SourceFile& file, const ProgramSource& program,
                                 const std::vector<std::string>& hiddenHeaders,
                                 const std::vector<std::string>& lostFolders = {});

/// The headers that no #include spells out, so that a macro must name them.
std::vector<std::string> hiddenHeadersOf(const ProgramSource& program);

/// A text in which the absolute path of each hidden header is relative to the program's first source, whose folder is
/// always searched.
std::string withRelativeMacros(std::string text, const ProgramSource& program,
                               const std::vector<std::string>& hiddenHeaders);

} // namespace kiln
