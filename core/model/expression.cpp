#include "core/model/expression.h"

#include "core/model/error.h"

#include <cmath>
#include <compare>

namespace kiln {
namespace {

using Op = Expression::Op;

// Integers stay far from the ends of Int128, so that negation and division cannot overflow. Beyond this they go on as
// doubles, which no integer type accepts.
constexpr int widestInteger = 120;

bool inRange(Int128 value)
{
    constexpr Int128 end = Int128{1} << widestInteger;
    return value > -end && value < end;
}

bool isTrue(const Number& value)
{
    return value.isInteger() ? value.integer() != 0 : value.real() != 0;
}

Number wholeIfExact(double value)
{
    const auto whole = Number(value).whole();
    return whole ? Number(*whole) : Number(value);
}

std::partial_ordering compare(const Number& a, const Number& b)
{
    if (a.isInteger() && b.isInteger())
        return a.integer() <=> b.integer();
    return a.real() <=> b.real();
}

Number multiply(const Number& a, const Number& b)
{
    Int128 product = 0;
    if (a.isInteger() && b.isInteger() && !__builtin_mul_overflow(a.integer(), b.integer(), &product)
        && inRange(product))
        return product;
    return a.real() * b.real();
}

Number power(const Number& base, const Number& exponent)
{
    if (!base.isInteger() || !exponent.isInteger() || exponent.integer() < 0 || exponent.integer() > widestInteger)
        return std::pow(base.real(), exponent.real());
    Number result = 1;
    for (Int128 i = 0; i < exponent.integer(); ++i)
        result = multiply(result, base);
    return result;
}

Number divideIntegers(Op op, Int128 a, Int128 b)
{
    if (b == 0)
        refuse("Division by zero.");
    const Int128 quotient = a / b;
    const Int128 rest = a - quotient * b;
    const bool below = rest != 0 && (rest < 0) != (b < 0);
    switch (op) {
    case Op::Remainder: return rest;
    case Op::FloorDiv: return quotient - (below ? 1 : 0);
    case Op::CeilDiv: return quotient + (rest != 0 && !below ? 1 : 0);
    default: return rest == 0 ? Number(quotient) : Number(Number(a).real() / Number(b).real());
    }
}

Number divide(Op op, const Number& a, const Number& b)
{
    if (a.isInteger() && b.isInteger())
        return divideIntegers(op, a.integer(), b.integer());
    switch (op) {
    case Op::Remainder: return std::fmod(a.real(), b.real());
    case Op::FloorDiv: return wholeIfExact(std::floor(a.real() / b.real()));
    case Op::CeilDiv: return wholeIfExact(std::ceil(a.real() / b.real()));
    default: return a.real() / b.real();
    }
}

int shiftCount(const Number& count)
{
    const Int128 bits = count.toInteger();
    if (bits < 0 || bits > 64)
        refuse("A shift by {} bits is outside 0 to 64.", count.text());
    return static_cast<int>(bits);
}

Number sum(const Number& a, const Number& b)
{
    if (a.isInteger() && b.isInteger() && inRange(a.integer() + b.integer()))
        return a.integer() + b.integer();
    return a.real() + b.real();
}

Number unary(Op op, const Number& a)
{
    switch (op) {
    case Op::Negate: return a.isInteger() ? Number(-a.integer()) : Number(-a.real());
    case Op::Not: return !isTrue(a);
    case Op::Abs: return std::signbit(a.real()) ? unary(Op::Negate, a) : a;
    case Op::Floor: return a.isInteger() ? a : wholeIfExact(std::floor(a.real()));
    case Op::Ceil: return a.isInteger() ? a : wholeIfExact(std::ceil(a.real()));
    case Op::Log2: return std::log2(a.real());
    case Op::Sqrt: return std::sqrt(a.real());
    case Op::Exp: return std::exp(a.real());
    case Op::Sin: return std::sin(a.real());
    default: return std::cos(a.real());
    }
}

Number binary(Op op, const Number& a, const Number& b)
{
    switch (op) {
    case Op::Add: return sum(a, b);
    case Op::Subtract: return sum(a, unary(Op::Negate, b));
    case Op::Multiply: return multiply(a, b);
    case Op::ShiftLeft: return multiply(a.toInteger(), Int128{1} << shiftCount(b));
    case Op::ShiftRight: return a.toInteger() >> shiftCount(b);
    case Op::BitAnd: return a.toInteger() & b.toInteger();
    case Op::BitOr: return a.toInteger() | b.toInteger();
    case Op::Less: return std::is_lt(compare(a, b));
    case Op::LessEqual: return std::is_lteq(compare(a, b));
    case Op::Greater: return std::is_gt(compare(a, b));
    case Op::GreaterEqual: return std::is_gteq(compare(a, b));
    case Op::Equal: return std::is_eq(compare(a, b));
    case Op::NotEqual: return std::is_neq(compare(a, b));
    case Op::Min: return std::is_lt(compare(b, a)) ? b : a;
    case Op::Max: return std::is_gt(compare(b, a)) ? b : a;
    case Op::RoundUp: return multiply(divide(Op::CeilDiv, a, b), b);
    case Op::Pow: return power(a, b);
    default: return divide(op, a, b);
    }
}

Number valueOf(const Expression::Node* nodes, std::uint32_t index, std::span<const Number> variables)
{
    const Expression::Node& node = nodes[index];
    const auto operand = [&](std::uint32_t child) { return valueOf(nodes, child, variables); };
    switch (node.op) {
    case Op::Constant: return node.constant;
    case Op::Variable: return variables[node.a];
    case Op::Choose: return operand(isTrue(operand(node.a)) ? node.b : node.c);
    case Op::And: return isTrue(operand(node.a)) && isTrue(operand(node.b));
    case Op::Or: return isTrue(operand(node.a)) || isTrue(operand(node.b));
    default:
        return node.op < Op::Add ? unary(node.op, operand(node.a)) : binary(node.op, operand(node.a), operand(node.b));
    }
}

} // namespace

Scope Scope::with(std::vector<std::string> more) const
{
    Scope wider = *this;
    std::ranges::move(more, std::back_inserter(wider.variables));
    return wider;
}

Number Expression::evaluate(std::span<const Number> variables) const
{
    return valueOf(nodes.data(), static_cast<std::uint32_t>(nodes.size() - 1), variables);
}

Number evaluate(std::string_view text, const Scope& scope)
{
    const Expression expression = Expression::parse(text, scope);
    if (!expression.isConstant())
        refuse("This value cannot depend on an index or a loop counter.");
    return expression.evaluate();
}

} // namespace kiln
