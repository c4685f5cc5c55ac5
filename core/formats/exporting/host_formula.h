#pragma once

#include "core/formats/exporting/script.h"
#include "core/model/expression.h"

namespace kiln {

/// An expression as an exported host program computes it. Kiln picks a 120-bit integer or a double for each value,
/// while the program has fixed 64-bit integers and doubles, so the two can differ. evaluate() shows where.
class HostFormula
{
public:
    enum class Kind : std::uint8_t { Truth, Integer, Real };

    struct Style
    {
        HostLanguage language = HostLanguage::Cpp;
        bool isOverArrays = false; ///< NumPy arrays, which evaluate both sides of a choice
        bool keepsIntegers = false; ///< a quotient or a power of integers is also an integer
    };

    HostFormula(Expression expression, Style style);

    /// Returns nothing where the program would overflow, fail, or round differently.
    std::optional<Number> evaluate(std::span<const Number> variables) const;
    /// `names` are indexed by node. A constant without a name is printed as a literal.
    std::string text(const std::vector<std::string>& names, bool asInteger) const;

private:
    class Printer;

    Kind kindOf(const Expression::Node& node) const;
    /// Whether a node turns its operands into doubles.
    bool takesReals(std::uint32_t index) const;
    std::optional<Number> valueOf(std::uint32_t index, std::span<const Number> variables) const;
    std::optional<Number> operate(std::uint32_t index, std::span<const Number> variables) const;

    Expression m_expression;
    Style m_style;
    std::vector<Kind> m_kinds; ///< by node
    std::vector<Expression> m_operations; ///< by node: its operation alone, over two variables
};

/// Whether a host program's integers can hold the value and its negation.
bool fitsHostInteger(const Number& value);
/// Whether all ways of converting the value to a floating type give the same result.
bool fitsHostReal(const Number& value);

} // namespace kiln
