#pragma once

#include "core/model/expression.h"

#include <array>

namespace kiln {

/// The values of a variable or of a node of an expression, for a run of elements.
struct ValueBlock
{
    /// What Expression::evaluate() would give. A quotient of integers is an integer only where it is whole.
    enum class Kind { Integer, Real, Either };

    static constexpr std::size_t length = 512;
    /// Below this a double holds an integer exactly, and a quotient of two cannot round up to the next whole number.
    static constexpr double exactLimit = 0x1p52;

    alignas(64) std::array<double, length> values{};
    Kind kind = Kind::Integer;
    double bound = 0; ///< no magnitude is larger; it is not finite if nothing is known

    /// Whether all magnitudes are below the limit, and none is a NaN. It reads the values only if `bound` cannot tell.
    bool isBelow(double limit);
};

/// Evaluates an expression for a block of elements at once, in doubles, so that each operation is one vectorised loop.
class BlockExpression
{
public:
    /// Both must outlive this.
    BlockExpression(const Expression& expression, std::span<ValueBlock> variables);

    /// The same numbers as Expression::evaluate() gives for the variables' present values. Null if doubles cannot
    /// vouch for that, or if that would be an error.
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
