#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// A Python expression, of the part of the language that tuning files use.
struct PythonNode
{
    enum class Kind : std::uint8_t {
        Integer, ///< in decimal digits
        Real,
        Text,
        Name, ///< with its dots: "math.ceil"
        List, ///< or a tuple
        Unary,
        Binary, ///< `and` and `or` too
        Chain, ///< the first operand, then a Unary for each comparison with the next
        Choice, ///< the condition, then the values if it holds and if not
        Call,
        Index,
        Comprehension, ///< the item, then each For and If
        For, ///< `text` is the variable
        If,
    };

    Kind kind = Kind::Integer;
    std::string text; ///< a literal, a name or an operator
    std::vector<PythonNode> parts;
    int depth = 0;
};

PythonNode parsePython(std::string_view text);

} // namespace kiln
