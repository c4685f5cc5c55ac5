#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator); ///< drops empty parts
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// The offset of a line, counted from 1; the end for one beyond the last.
std::size_t startOfLine(std::string_view text, int line);
/// Replaces each control character, except a tab or a line end, with ?.
std::string printable(std::string_view text);
bool isIdentifier(std::string_view text);

/// The user's text in quotes, shortened if it is long.
std::string inQuotes(std::string_view text);

/// A sentence to follow "There is no X.": the nearest known name if one is near, else the known names.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

std::string formatCount(std::uint64_t count); ///< 1,048,576
std::string formatBytes(std::uint64_t bytes); ///< 4 MiB
std::string formatDuration(double nanoseconds); ///< 41.2 µs
std::string barOf(double share); ///< up to 24 block characters, and a sliver for any share above 0
std::string plural(std::uint64_t count, std::string_view noun); ///< 1 check, 2 checks

/// The entry of a list whose `name` is the given one, or null.
template<typename List>
auto* findNamed(List& list, std::string_view name)
{
    const auto found = std::ranges::find_if(list, [&](const auto& entry) { return entry.name == name; });
    return found == std::end(list) ? nullptr : &*found;
}

template<typename List>
std::vector<std::string> namesOf(const List& list)
{
    std::vector<std::string> names;
    names.reserve(std::size(list));
    for (const auto& entry : list)
        names.emplace_back(entry.name);
    return names;
}

template<typename List, typename Item>
bool contains(const List& list, const Item& item)
{
    return std::find(std::begin(list), std::end(list), item) != std::end(list);
}

} // namespace kiln
