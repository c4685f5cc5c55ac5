#pragma once

#include "core/model/program.h"

#include <filesystem>

namespace kiln {

/// Sources and headers on their way to another folder. They keep their places among each other, so that an #include
/// finds what it found before, whatever else has its name.
class SourceTree
{
public:
    void add(const ProgramSource& program);

    /// The deepest folder that holds all that is needed.
    const std::filesystem::path& root() const { return m_root; }
    /// The include folders that lead to any of the files.
    const std::vector<std::string>& folders() const { return m_folders; }

private:
    void reach(const std::filesystem::path& folder);

    std::filesystem::path m_root;
    std::vector<std::string> m_folders;
};

/// A file's text in which each #include that is absolute, or needs one of `lostFolders`, is relative to the file.
std::string withRelativeIncludes(const SourceFile& file, const ProgramSource& program,
                                 const std::vector<std::string>& lostFolders = {});

/// The headers that no #include spells out, so that a macro must name them.
std::vector<std::string> hiddenHeadersOf(const ProgramSource& program);

/// Warnings for the hidden headers that a macro names by an absolute path, which a copy cannot follow.
std::vector<std::string> absoluteMacroWarnings(const ProgramSource& program);

bool liesIn(const std::filesystem::path& path, const std::filesystem::path& folder);

} // namespace kiln
