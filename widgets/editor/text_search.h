#pragma once

#include <QString>

#include <string>
#include <vector>

namespace kiln {

struct SearchQuery
{
    QString text;
    bool matchCase = false;
    bool wholeWords = false;
    bool isRegularExpression = false;
};

struct ByteRange
{
    std::size_t start = 0, end = 0;
    bool operator==(const ByteRange&) const = default;
};

/// The whole match, then its groups.
using SearchMatch = std::vector<ByteRange>;

/// Searches by characters and answers in bytes; a byte that is not UTF-8 counts as one Latin-1 character. A bad
/// expression is an Error.
std::vector<SearchMatch> findAll(std::string_view text, const SearchQuery& query);

/// The replacement for one match of a regular expression: \1 or $1 is a group, \n a line end and \t a tab.
std::string expandReplacement(std::string_view pattern, const SearchMatch& match, std::string_view text,
                              std::string_view lineEnd);

} // namespace kiln
