#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// A preprocessor line, with its comments removed and its continued lines joined.
struct Directive
{
    std::string name; ///< "include"
    std::string rest; ///< trimmed

    bool operator==(const Directive&) const = default;
};

/// The directives of a source, in every #if branch, but none from a comment or a string.
std::vector<Directive> directivesOf(std::string_view source);

/// The letters, digits and underscores that a text begins with.
std::string_view leadingWord(std::string_view text);

} // namespace kiln
