#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace kiln {

/// A line as the preprocessor sees it: backslashes and comments may have joined several of the file's.
struct SourceLine
{
    std::size_t begin = 0; ///< the offset of the first token
    std::size_t end = 0; ///< the offset of the line break, or the size of the text
    std::span<const std::string_view> tokens; ///< words, literals and single characters; never empty
    std::string_view operands; ///< of a directive: the rest of its line, with one blank for each gap or comment

    /// The word after the #, such as "define". It is empty for a line of code.
    std::string_view directive() const { return tokens.size() > 1 && tokens[0] == "#" ? tokens[1] : ""; }
};

/// Visits each line that has tokens, in every #if branch. The tokens are valid only during the visit.
void forEachSourceLine(std::string_view text, const std::function<void(const SourceLine&)>& visit);

/// A preprocessor line, with its comments removed and its continued lines joined.
struct Directive
{
    std::string name; ///< "include"
    std::string rest;

    bool operator==(const Directive&) const = default;
};

/// The directives of a source, in every #if branch.
std::vector<Directive> directivesOf(std::string_view source);

} // namespace kiln
