#pragma once

#include "core/model/expression.h"

#include <array>

namespace kiln {

/// The values of a variable or of a node of an expression, for a run of elements.
struct ValueBlock
{
    /// The kind of number that Expression::evaluate() would give. A quotient of integers is an integer only if whole.
    enum class Kind { Integer, Real, Either };

    static constexpr std::size_t length = 512;
    /// Below this a double holds an integer exactly, and a quotient of two cannot round up to the next whole number.
    static constexpr double exactLimit = 0x1p52;

    alignas(64) std::array<double, length> values{};
    Kind kind = Kind::Integer;
    double bound = 0; ///< an upper bound on the magnitudes; not finite if unknown

    /// Whether all magnitudes are below the limit, and none is a NaN. It reads the values only if `bound` cannot tell.
    bool isBelow(double limit);
};

/// Evaluates an expression for a block of elements at once, in doubles, so that each operation is one vectorised loop.
class BlockExpression
{
public:
    /// Both arguments must outlive this object.
    BlockExpression(const Expression& expression, std::span<ValueBlock> variables);

    /// Returns the same numbers as Expression::evaluate() would for the variables' current values. Returns null if
    /// doubles might give a different result, or if the evaluation would fail.
    ValueBlock* evaluate();

private:
    ValueBlock& blockOf(std::uint32_t node);
    bool compute(std::uint32_t node);

    const Expression& m_expression;
    std::span<ValueBlock> m_variables;
    std::vector<ValueBlock> m_blocks; ///< by node
    std::vector<std::uint32_t> m_varying; ///< the nodes that depend on a variable; the others are computed once
    bool m_hasExactConstants = true;
};

} // namespace kiln
