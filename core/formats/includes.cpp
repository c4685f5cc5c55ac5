#include "core/formats/includes.h"

#include <set>

namespace kiln {

std::optional<Include> headerNameIn(std::string_view text)
{
    constexpr std::size_t longestPath = 4096;
    if (!text.starts_with('"') && !text.starts_with('<'))
        return {};
    const bool isQuoted = text.front() == '"';
    const std::size_t close = text.substr(0, longestPath).find(isQuoted ? '"' : '>', 1);
    if (close == std::string_view::npos)
        return {};
    return Include{std::string(text.substr(1, close - 1)), isQuoted};
}

std::vector<Include> includesIn(const Directive& directive)
{
    constexpr std::string_view test = "__has_include";
    const std::string_view text = directive.rest;
    std::vector<Include> includes;
    const auto take = [&](std::size_t at) {
        if (auto include = headerNameIn(text.substr(std::min(at, text.size()))))
            includes.push_back(std::move(*include));
    };
    if (directive.name == "include")
        take(0);
    for (auto at = text.find(test); at != std::string_view::npos; at = text.find(test, at + 1))
        take(text.find_first_not_of(" \t(", at + test.size()));
    return includes;
}

std::vector<Include> possibleIncludes(std::string_view source)
{
    std::vector<Include> includes;
    if (source.find("include") == source.npos && source.find('\\') == source.npos) // A backslash can split the word.
        return includes;
    std::set<std::pair<std::string, bool>> seen; // Each include costs the caller a search of the disk.
    for (const Directive& directive : directivesOf(source)) {
        for (Include& include : includesIn(directive)) {
            if (seen.emplace(include.name, include.isQuoted).second)
                includes.push_back(std::move(include));
        }
    }
    return includes;
}

std::vector<std::filesystem::path> searchPath(const Include& include, const std::filesystem::path& includer,
                                              const std::vector<std::string>& includeFolders)
{
    std::vector<std::filesystem::path> folders(includeFolders.begin(), includeFolders.end());
    if (include.isQuoted && includer.has_parent_path())
        folders.insert(folders.begin(), includer.parent_path());
    return folders;
}

} // namespace kiln
