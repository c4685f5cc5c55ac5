#pragma once

#include "core/formats/exporting/script.h"
#include "core/model/expression.h"

namespace kiln {

/// An expression as a host program has it. Kiln's numbers are 120-bit integers or doubles as each value comes, and a
/// program's are 64-bit integers or doubles as its text says, so the two can differ. evaluate() tells where.
class HostFormula
{
public:
    enum class Kind : std::uint8_t { Truth, Integer, Real };

    struct Style
    {
        HostLanguage language = HostLanguage::Cpp;
        bool isOverArrays = false; ///< NumPy's, which work out both sides of a choice
        bool keepsIntegers = false; ///< a quotient or a power of integers is one too
    };

    HostFormula(Expression expression, Style style);

    /// Absent where the program would overflow, fail, or round otherwise.
    std::optional<Number> evaluate(std::span<const Number> variables) const;
    /// `names` are by node; a constant that has none is a literal.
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
    std::vector<Expression> m_operations; ///< by node: it alone, over two variables
};

/// Whether a program's integers hold it, and its negation.
bool fitsHostInteger(const Number& value);
/// Whether all ways of turning it into a floating type agree.
bool fitsHostReal(const Number& value);

} // namespace kiln
