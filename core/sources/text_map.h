#pragma once

#include "core/model/code.h"
#include "core/model/expression.h"

namespace kiln {

/// Relates offsets in a template as it is written to those in the text that a compiler reads.
class TextMap
{
public:
    /// The identity map, for a file that is not a template.
    TextMap() = default;
    TextMap(std::string_view written, const Scope& scope);

    /// An offset inside a ${PARAM} maps to the start of its value, and the other way round.
    std::size_t toCompiled(std::size_t offset) const;
    std::size_t toWritten(std::size_t offset) const;
    /// A span that touches a value is widened to the whole ${PARAM}.
    TextSpan toWritten(TextSpan span) const;

private:
    struct Replacement
    {
        TextSpan written, compiled;
    };

    std::size_t map(std::size_t offset, TextSpan Replacement::*from, TextSpan Replacement::*to) const;

    std::vector<Replacement> m_replacements;
};

struct LineAndColumn
{
    int line = 1;
    int column = 1; ///< in characters; a byte that is not UTF-8 is one
};

LineAndColumn lineAndColumn(std::string_view text, std::size_t offset);
/// A column past the end of its line gives that end.
std::size_t offsetOf(std::string_view text, LineAndColumn place);

} // namespace kiln
