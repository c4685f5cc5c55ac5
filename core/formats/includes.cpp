#include "core/formats/includes.h"

namespace kiln {

std::vector<Include> possibleIncludes(std::string_view source)
{
    constexpr std::string_view blank = " \t";
    constexpr std::string_view word = "include";
    constexpr std::size_t longestPath = 4096;
    std::vector<Include> includes;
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
        const auto close = rest.find_first_of(isQuoted ? "\"\n" : ">\n");
        if (close != std::string_view::npos && rest[close] != '\n')
            includes.push_back({std::string(rest.substr(0, close)), isQuoted});
    }
    return includes;
}

} // namespace kiln
