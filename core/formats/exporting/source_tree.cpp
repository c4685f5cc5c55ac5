#include "core/formats/exporting/source_tree.h"

#include "core/formats/includes.h"
#include "core/model/error.h"
#include "core/model/paths.h"
#include "core/model/text.h"

#include <set>

namespace kiln {
namespace {

namespace fs = std::filesystem;

struct FoundInclude
{
    Include include;
    std::string path;
    std::string folder; ///< that it was found from
    bool isBeside = false; ///< so it needs no include folder

    /// A copy has no symbolic links, so ".." can lead to a different folder there.
    bool worksInCopy() const
    {
        return fs::path(include.name).is_relative() && (fs::path(folder) / include.name).lexically_normal() == path;
    }
};

std::vector<FoundInclude> includesOf(const SourceFile& file, const ProgramSource& program)
{
    std::vector<FoundInclude> found;
    for (const Include& include : possibleIncludes(file.text)) {
        for (const fs::path& folder : searchPath(include, file.path, program.includeFolders)) {
            const std::string path = withoutDots(folder / include.name);
            if (program.file(path))
                found.push_back(
                    {include, path, folder, include.isQuoted && folder == fs::path(file.path).parent_path()});
            if (program.file(path) || contains(program.withheld, path))
                break;
        }
    }
    return found;
}

/// Only an #include that is spelled out can be rewritten to do without a link.
void checkPassedLinks(const ProgramSource& program)
{
    std::map<std::string, std::string> unexplained = program.passedFolders;
    std::erase_if(unexplained,
                  [&](const auto& entry) { return entry.first == entry.second || program.file(entry.first); });
    const auto explain = [&](const fs::path& folder) {
        unexplained.erase(folder);
        return readFolderLink(folder);
    };
    for (const SourceFile& file : program.files) {
        for (const Include& include : unexplained.empty() ? std::vector<Include>() : possibleIncludes(file.text)) {
            for (const fs::path& folder : searchPath(include, file.path, program.includeFolders))
                withoutDots(folder / include.name, explain);
        }
    }
    if (!unexplained.empty())
        refuse("A macro makes an #include that goes up from the symbolic link {}, and a copy would take another file. "
               "Spell out that #include, or use the link's real path, {}.",
               unexplained.begin()->first, unexplained.begin()->second);
}

} // namespace

void SourceTree::reach(const fs::path& folder)
{
    if (m_root.empty())
        m_root = folder;
    while (!liesIn(folder, m_root) && m_root.has_relative_path())
        m_root = m_root.parent_path();
}

void SourceTree::add(const ProgramSource& program)
{
    checkPassedLinks(program);
    std::vector<std::string> searched;
    for (const SourceFile& file : program.files) {
        reach(fs::path(file.path).parent_path());
        for (const FoundInclude& found : includesOf(file, program)) {
            if (!found.worksInCopy())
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
                                 const std::vector<std::string>& hiddenHeaders,
                                 const std::vector<std::string>& lostFolders)
{
    const auto nameFor = [&](const fs::path& header) {
        return '"' + header.lexically_relative(fs::path(file.path).parent_path()).string() + '"';
    };
    // A copy has no links, so a header's second name leads on to its first, and #pragma once still holds.
    if (const auto twin = program.passedFolders.find(file.path); twin != program.passedFolders.end())
        return fmt::format("#include {}\n", nameFor(twin->second));
    std::string text = withRelativeMacros(file.text, program, hiddenHeaders);
    for (const FoundInclude& found : includesOf(file, program)) {
        const auto& [include, path, folder, isBeside] = found;
        if (found.worksInCopy() && (isBeside || !contains(lostFolders, folder)))
            continue;
        const std::string before = include.isQuoted ? '"' + include.name + '"' : '<' + include.name + '>';
        const std::string after = nameFor(path);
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
    std::set<std::string> named(program.sources.begin(), program.sources.end());
    for (const SourceFile& file : program.files) {
        for (const FoundInclude& found : includesOf(file, program))
            named.insert(found.path);
    }
    std::vector<std::string> hidden;
    for (const SourceFile& file : program.files) {
        if (!named.contains(file.path))
            hidden.push_back(file.path);
    }
    return hidden;
}

std::string withRelativeMacros(std::string text, const ProgramSource& program,
                               const std::vector<std::string>& hiddenHeaders)
{
    const auto endsPath = [&](std::size_t at) {
        return at >= text.size() || contains(std::string_view("\"<>(),= \t\r\n"), text[at]);
    };
    for (const std::string& header : hiddenHeaders) {
        const std::string relative =
            fs::path(header).lexically_relative(fs::path(program.sources.front()).parent_path());
        for (auto at = text.find(header); at != std::string::npos; at = text.find(header, at + 1)) {
            if (endsPath(at - 1) && endsPath(at + header.size()))
                text.replace(at, header.size(), relative);
        }
    }
    return text;
}

} // namespace kiln
