#include "core/data/block_expression.h"

#include "core/data/wide.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace kiln {
namespace {

using Op = Expression::Op;
using Kind = ValueBlock::Kind;

constexpr double unknown = std::numeric_limits<double>::infinity();
constexpr double invalid = std::numeric_limits<double>::quiet_NaN();

Kind arithmeticKind(Kind a, Kind b)
{
    return a == Kind::Real || b == Kind::Real ? Kind::Real : a == b ? a : Kind::Either;
}

KILN_WIDE double largestMagnitude(const ValueBlock& block)
{
    std::int64_t largest = 0; // as bits, a NaN is above every number
    for (const double value : block.values)
        largest = std::max(largest, std::bit_cast<std::int64_t>(std::abs(value)));
    return std::bit_cast<double>(largest);
}

KILN_WIDE bool hasNegativeZero(const ValueBlock& block)
{
    std::int64_t found = 0;
    for (const double value : block.values)
        found |= std::bit_cast<std::int64_t>(value) == std::numeric_limits<std::int64_t>::min() ? 1 : 0;
    return found != 0;
}

struct Operation
{
    ValueBlock& out;
    const ValueBlock &a, &b, &c;

    /// `zeroKind` says whether a zero among the results is an integer's, which has no sign.
    template<typename Function>
    bool each(Kind kind, double bound, Function function, Kind zeroKind) const
    {
        const double zero = zeroKind == Kind::Integer ? 0.0 : -0.0; // adding -0.0 changes no number
        double* __restrict results = out.values.data();
        for (std::size_t i = 0; i < ValueBlock::length; ++i)
            results[i] = function(a.values[i], b.values[i], c.values[i]) + zero;
        out.kind = kind;
        out.bound = bound;
        return zeroKind != Kind::Either || !hasNegativeZero(out);
    }

    template<typename Function>
    bool binary(Kind kind, double bound, Function function) const
    {
        return each(
            kind, bound, [&](double x, double y, double) { return function(x, y); }, kind);
    }

    template<typename Function>
    bool unary(Kind kind, double bound, Function function) const
    {
        return binary(kind, bound, [&](double x, double) { return function(x); });
    }

    template<typename Test>
    bool test(Test holds) const
    {
        return binary(Kind::Integer, 1, [&](double x, double y) { return holds(x, y) ? 1.0 : 0.0; });
    }

    template<typename Function>
    bool bitwise(Function function) const
    {
        const auto onDoubles = [&](double x, double y) {
            return static_cast<double>(function(static_cast<std::int64_t>(x), static_cast<std::int64_t>(y)));
        };
        return a.kind == Kind::Integer && b.kind == Kind::Integer && binary(Kind::Integer, unknown, onDoubles);
    }
};

// An operation that is an error for integers gives an infinity or a NaN here, which then fails the test of exactness.
KILN_WIDE bool perform(Op op, const Operation& on)
{
    const ValueBlock &a = on.a, &b = on.b, &c = on.c;
    const Kind kind = arithmeticKind(a.kind, b.kind);
    const Kind quotient = kind == Kind::Real ? kind : Kind::Either;
    const Kind chosen = a.kind == b.kind ? a.kind : Kind::Either;
    const auto isShift = [](std::int64_t bits) { return bits >= 0 && bits < 63; };
    switch (op) {
    case Op::Choose: {
        const Kind either = b.kind == c.kind ? b.kind : Kind::Either;
        return on.each(
            either, b.bound + c.bound, [](double x, double y, double z) { return x != 0 ? y : z; }, either);
    }
    case Op::And: return on.test([](double x, double y) { return x != 0 && y != 0; });
    case Op::Or: return on.test([](double x, double y) { return x != 0 || y != 0; });
    case Op::Not: return on.test([](double x, double) { return x == 0; });
    case Op::Negate: return on.unary(a.kind, a.bound, [](double x) { return -x; });
    case Op::Abs: return on.unary(a.kind, a.bound, [](double x) { return std::abs(x); });
    case Op::Floor: return on.unary(Kind::Integer, a.bound + 1, [](double x) { return std::floor(x); });
    case Op::Ceil: return on.unary(Kind::Integer, a.bound + 1, [](double x) { return std::ceil(x); });
    case Op::Log2: return on.unary(Kind::Real, unknown, [](double x) { return std::log2(x); });
    case Op::Sqrt: return on.unary(Kind::Real, unknown, [](double x) { return std::sqrt(x); });
    case Op::Exp: return on.unary(Kind::Real, unknown, [](double x) { return std::exp(x); });
    case Op::Sin: return on.unary(Kind::Real, unknown, [](double x) { return std::sin(x); });
    case Op::Cos: return on.unary(Kind::Real, unknown, [](double x) { return std::cos(x); });
    case Op::Add: return on.binary(kind, a.bound + b.bound, std::plus());
    case Op::Subtract: // it adds the negated operand, so -0.0 minus the integer 0 has no sign
        return on.each(
            kind, a.bound + b.bound, [](double x, double y, double) { return x - y; }, b.kind);
    case Op::Multiply: return on.binary(kind, a.bound * b.bound, std::multiplies());
    case Op::Divide: return on.binary(quotient, unknown, std::divides());
    case Op::Remainder:
        if (kind == Kind::Integer)
            return on.binary(kind, unknown, [](double x, double y) { return x - std::trunc(x / y) * y; });
        return on.binary(kind, unknown, [](double x, double y) { return std::fmod(x, y); });
    case Op::ShiftLeft:
        return on.bitwise([&](std::int64_t x, std::int64_t bits) {
            return isShift(bits) ? static_cast<double>(x) * static_cast<double>(std::int64_t{1} << bits) : invalid;
        });
    case Op::ShiftRight:
        return on.bitwise([&](std::int64_t x, std::int64_t bits) {
            return isShift(bits) ? static_cast<double>(x >> bits) : invalid;
        });
    case Op::BitAnd: return on.bitwise(std::bit_and());
    case Op::BitOr: return on.bitwise(std::bit_or());
    case Op::Less: return on.test(std::less());
    case Op::LessEqual: return on.test(std::less_equal());
    case Op::Greater: return on.test(std::greater());
    case Op::GreaterEqual: return on.test(std::greater_equal());
    case Op::Equal: return on.test(std::equal_to());
    case Op::NotEqual: return on.test(std::not_equal_to());
    case Op::Min: return on.binary(chosen, a.bound + b.bound, [](double x, double y) { return y < x ? y : x; });
    case Op::Max: return on.binary(chosen, a.bound + b.bound, [](double x, double y) { return y > x ? y : x; });
    case Op::FloorDiv: return on.binary(Kind::Integer, unknown, [](double x, double y) { return std::floor(x / y); });
    case Op::CeilDiv: return on.binary(Kind::Integer, unknown, [](double x, double y) { return std::ceil(x / y); });
    case Op::RoundUp:
        return on.binary(b.kind, unknown, [](double x, double y) { return (std::ceil(x / y) + 0.0) * y; });
    case Op::Pow: return on.binary(quotient, unknown, [](double x, double y) { return std::pow(x, y); });
    default: return false;
    }
}

std::size_t operandCount(Op op)
{
    return op <= Op::Variable ? 0 : op == Op::Choose ? 3 : op >= Op::Negate && op < Op::Add ? 1 : 2;
}

} // namespace

bool ValueBlock::isBelow(double limit)
{
    if (bound < limit)
        return true;
    bound = largestMagnitude(*this);
    return bound < limit;
}

BlockExpression::BlockExpression(const Expression& expression, std::span<ValueBlock> variables)
    : m_expression(expression)
    , m_variables(variables)
    , m_blocks(expression.nodes.size())
{
    std::vector<bool> varies;
    for (const Expression::Node& node : expression.nodes) {
        const auto index = static_cast<std::uint32_t>(varies.size());
        const std::array operands{node.a, node.b, node.c};
        varies.push_back(node.op == Op::Variable
                         || std::ranges::any_of(std::span(operands).first(operandCount(node.op)),
                                                [&](std::uint32_t operand) { return varies.at(operand); }));
        if (varies.back())
            m_varying.push_back(index);
        else
            m_hasExactConstants = m_hasExactConstants && compute(index);
    }
}

ValueBlock* BlockExpression::evaluate()
{
    if (!m_hasExactConstants || !std::ranges::all_of(m_varying, [&](std::uint32_t node) { return compute(node); }))
        return nullptr;
    return &blockOf(static_cast<std::uint32_t>(m_blocks.size() - 1));
}

ValueBlock& BlockExpression::blockOf(std::uint32_t node)
{
    const Expression::Node& entry = m_expression.nodes[node];
    return entry.op == Op::Variable ? m_variables[entry.a] : m_blocks[node];
}

bool BlockExpression::compute(std::uint32_t node)
{
    const Expression::Node& entry = m_expression.nodes[node];
    ValueBlock& out = blockOf(node);
    if (entry.op == Op::Constant) {
        out.values.fill(entry.constant.real());
        out.kind = entry.constant.isInteger() ? Kind::Integer : Kind::Real;
        out.bound = std::abs(entry.constant.real());
    } else if (entry.op != Op::Variable) {
        const std::size_t count = operandCount(entry.op);
        const ValueBlock& a = blockOf(entry.a);
        if (!perform(entry.op, {out, a, count > 1 ? blockOf(entry.b) : a, count > 2 ? blockOf(entry.c) : a}))
            return false;
    }
    return out.kind == Kind::Real || out.isBelow(ValueBlock::exactLimit);
}

} // namespace kiln
