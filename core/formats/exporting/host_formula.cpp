#include "core/formats/exporting/host_formula.h"

#include "core/model/error.h"

#include <cmath>

namespace kiln {
namespace {

bool isWithinBits(const Number& value, int bits)
{
    return value.integer() > -(Int128{1} << bits) && value.integer() < Int128{1} << bits;
}

} // namespace

bool fitsHostInteger(const Number& value)
{
    return value.isInteger() && isWithinBits(value, 63);
}

bool fitsHostReal(const Number& value)
{
    return !value.isInteger() || isWithinBits(value, 53);
}

HostFormula::HostFormula(Expression expression, Style style)
    : m_expression(std::move(expression))
    , m_style(style)
{
    using enum Expression::Op;
    for (const Expression::Node& node : m_expression.nodes) {
        m_kinds.push_back(kindOf(node));
        m_operations.push_back({{{.op = Variable}, {.op = Variable, .a = 1}, {.op = node.op, .b = 1}}});
    }
}

HostFormula::Kind HostFormula::kindOf(const Expression::Node& node) const
{
    using enum Expression::Op;
    const auto realIf = [](bool isReal) { return isReal ? Kind::Real : Kind::Integer; };
    const auto isReal = [&](std::uint32_t operand) { return m_kinds[operand] == Kind::Real; };
    if (node.op == And || node.op == Or || node.op == Not || (node.op >= Less && node.op <= NotEqual))
        return Kind::Truth;
    if (node.op >= Log2 && node.op <= Cos)
        return Kind::Real;
    switch (node.op) {
    case Constant: return realIf(!node.constant.isInteger());
    case Choose: return realIf(isReal(node.b) || isReal(node.c));
    case Negate:
    case Abs: return realIf(isReal(node.a));
    case Add:
    case Subtract:
    case Multiply:
    case Remainder:
    case Min:
    case Max: return realIf(isReal(node.a) || isReal(node.b));
    case Divide:
    case Pow: return realIf(isReal(node.a) || isReal(node.b) || !m_style.keepsIntegers);
    case RoundUp: return realIf(isReal(node.b));
    default: return Kind::Integer;
    }
}

bool HostFormula::takesReals(std::uint32_t index) const
{
    using enum Expression::Op;
    const Expression::Node& node = m_expression.nodes[index];
    return (node.op < ShiftLeft || node.op > BitOr)
        && (m_kinds[index] == Kind::Real || m_kinds[node.a] == Kind::Real
            || (node.op >= Add && m_kinds[node.b] == Kind::Real));
}

std::optional<Number> HostFormula::operate(std::uint32_t index, std::span<const Number> variables) const
{
    using enum Expression::Op;
    const Expression::Node& node = m_expression.nodes[index];
    if (node.op == Constant || node.op == Variable)
        return node.op == Constant ? node.constant : variables[node.a];
    const std::optional<Number> first = valueOf(node.a, variables);
    if (!first)
        return {};
    const bool holds = first->real() != 0;
    if (node.op == Choose) {
        if (m_style.isOverArrays && !valueOf(holds ? node.c : node.b, variables))
            return {};
        return valueOf(holds ? node.b : node.c, variables);
    }
    if (!m_style.isOverArrays && (node.op == And || node.op == Or) && holds == (node.op == Or))
        return holds;

    const std::optional<Number> second = node.op >= Negate && node.op < Add ? first : valueOf(node.b, variables);
    if (!second)
        return {};
    std::array operands{*first, *second};
    if (takesReals(index)) {
        if (!fitsHostReal(*first) || !fitsHostReal(*second))
            return {};
        operands = {first->real(), second->real()};
    }
    const bool hasNegative = std::signbit(first->real()) || std::signbit(second->real());
    // Python's remainder has the divisor's sign, and C++ leaves these shifts undefined.
    if ((node.op == Remainder && hasNegative && m_style.language == HostLanguage::Python)
        || (node.op == ShiftLeft && hasNegative)
        || ((node.op == ShiftLeft || node.op == ShiftRight) && second->real() > 62))
        return {};
    const Number result = m_operations[index].evaluate(operands);
    if ((node.op == Divide || node.op == Pow) && m_kinds[index] == Kind::Integer && !result.isInteger())
        return {};
    return result;
}

std::optional<Number> HostFormula::valueOf(std::uint32_t index, std::span<const Number> variables) const
{
    const std::optional<Number> value = operate(index, variables);
    if (!value)
        return {};
    if (m_kinds[index] == Kind::Real) // Python raises an exception where C++ gives an infinity
        return fitsHostReal(*value) && std::isfinite(value->real()) ? std::optional<Number>(value->real())
                                                                    : std::nullopt;
    const std::optional<Int128> whole = value->whole();
    return whole && fitsHostInteger(*whole) ? std::optional<Number>(*whole) : std::nullopt;
}

std::optional<Number> HostFormula::evaluate(std::span<const Number> variables) const
{
    std::optional<Number> value;
    attempt([&] { value = valueOf(static_cast<std::uint32_t>(m_kinds.size() - 1), variables); });
    return value;
}

} // namespace kiln
