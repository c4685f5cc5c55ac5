#include "core/formats/exporting/source_tree.h"

#include "core/formats/includes.h"
#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

struct FoundInclude
{
    Include include;
    std::string path;
    std::string folder; ///< that it was found from
    bool isBeside = false; ///< so it needs no include folder
};

std::vector<FoundInclude> includesOf(const SourceFile& file, const ProgramSource& program)
{
    std::vector<FoundInclude> found;
    for (const Include& include : possibleIncludes(file.text)) {
        const auto tryFolder = [&](const fs::path& folder, bool isBeside) {
            const std::string path = (folder / include.name).lexically_normal();
            if (program.file(path))
                found.push_back({include, path, folder, isBeside});
            return program.file(path) != nullptr;
        };
        if (include.isQuoted && tryFolder(fs::path(file.path).parent_path(), true))
            continue;
        for (const std::string& folder : program.includeFolders) {
            if (tryFolder(folder, false))
                break;
        }
    }
    return found;
}

} // namespace

bool liesIn(const fs::path& path, const fs::path& folder)
{
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

void SourceTree::reach(const fs::path& folder)
{
    if (m_root.empty())
        m_root = folder;
    while (!liesIn(folder, m_root) && m_root.has_relative_path())
        m_root = m_root.parent_path();
}

void SourceTree::add(const ProgramSource& program)
{
    std::vector<std::string> searched;
    for (const SourceFile& file : program.files) {
        reach(fs::path(file.path).parent_path());
        for (const FoundInclude& found : includesOf(file, program)) {
            if (fs::path(found.include.name).is_absolute())
                continue;
            searched.push_back(found.folder);
            // "../../project/a.h" needs the folders that it passes through.
            fs::path way = found.folder;
            for (const fs::path& part : fs::path(found.include.name).parent_path())
                reach(way = part == ".." ? way.parent_path() : part == "." ? way : way / part);
        }
    }
    for (const std::string& folder : program.includeFolders) {
        const auto isInside = [&](const SourceFile& file) { return liesIn(file.path, folder); };
        if (contains(m_folders, folder)
            || (!contains(searched, folder) && std::ranges::none_of(program.files, isInside)))
            continue;
        m_folders.push_back(folder);
        reach(folder);
    }
}

std::string withRelativeIncludes(const SourceFile& file, const ProgramSource& program,
                                 const std::vector<std::string>& lostFolders)
{
    std::string text = file.text;
    for (const auto& [include, path, folder, isBeside] : includesOf(file, program)) {
        if (!fs::path(include.name).is_absolute() && (isBeside || !contains(lostFolders, folder)))
            continue;
        const std::string before = include.isQuoted ? '"' + include.name + '"' : '<' + include.name + '>';
        const std::string after =
            '"' + fs::path(path).lexically_relative(fs::path(file.path).parent_path()).string() + '"';
        for (auto start = text.find(before); start != std::string::npos; start = text.find(before, start + 1)) {
            // The same text may be a kernel's own string.
            if (std::string_view(text).substr(0, text.find_last_not_of(" \t(", start - 1) + 1).ends_with("include"))
                text.replace(start, before.size(), after);
        }
    }
    return text;
}

std::vector<std::string> hiddenHeadersOf(const ProgramSource& program)
{
    std::vector<std::string> named = program.sources;
    for (const SourceFile& file : program.files) {
        for (const FoundInclude& found : includesOf(file, program))
            named.push_back(found.path);
    }
    std::vector<std::string> hidden;
    for (const SourceFile& file : program.files) {
        if (!contains(named, file.path))
            hidden.push_back(file.path);
    }
    return hidden;
}

std::vector<std::string> absoluteMacroWarnings(const ProgramSource& program)
{
    std::vector<std::string> warnings;
    for (const std::string& header : hiddenHeadersOf(program)) {
        const auto mentions = [&](const std::string& text) { return text.find(header) != std::string::npos; };
        if (mentions(program.prelude) || std::ranges::any_of(program.files, mentions, &SourceFile::text))
            warnings.push_back(fmt::format("A macro names {} by its absolute path, so the export still reads the "
                                           "original. Make the path relative.",
                                           header));
    }
    return warnings;
}

} // namespace kiln
