#include "core/formats/includes.h"

#include <unordered_set>

namespace kiln {

std::vector<Include> possibleIncludes(std::string_view source)
{
    constexpr std::string_view blank = " \t";
    constexpr std::string_view word = "include";
    constexpr std::size_t longestPath = 4096;
    std::vector<Include> includes;
    std::unordered_set<std::string_view> seen; // each costs the caller a search of the disk
    for (auto at = source.find(word, 1); at != std::string_view::npos; at = source.find(word, at + 1)) {
        const auto before = source.find_last_not_of(blank, at - 1);
        const bool isDirective = before != std::string_view::npos && source[before] == '#';
        if (!isDirective && !source.substr(0, at).ends_with("__has_"))
            continue;
        const auto open = source.find_first_not_of(" \t(", at + word.size());
        if (open == std::string_view::npos || (source[open] != '"' && source[open] != '<'))
            continue;
        const bool isQuoted = source[open] == '"';
        const std::string_view rest = source.substr(open + 1, longestPath);
        const auto close = rest.find(isQuoted ? '"' : '>');
        if (close == std::string_view::npos || rest.substr(0, close).find('\n') != std::string_view::npos)
            continue;
        if (seen.insert(source.substr(open, close + 1)).second)
            includes.push_back({std::string(rest.substr(0, close)), isQuoted});
        at = open + close;
    }
    return includes;
}

} // namespace kiln
