#pragma once

#include "core/model/number.h"

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// The names that an expression may use.
struct Scope
{
    std::map<std::string, Number, std::less<>> numbers;
    std::map<std::string, std::string, std::less<>> texts; ///< text params, which only ${NAME} can use
    std::vector<std::string> variables; ///< given at evaluation, in this order; they hide params

    Scope with(std::vector<std::string> more) const;
};

/// A parsed expression, with its params replaced by their values. The grammar is in docs/workspace.md.
struct Expression
{
    // clang-format off
    enum class Op : std::uint8_t {
        Constant, Variable, Choose, And, Or,
        Negate, Not, Abs, Floor, Ceil, Log2, Sqrt, Exp, Sin, Cos,
        Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, BitAnd, BitOr,
        Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, Min, Max, FloorDiv, CeilDiv, RoundUp, Pow,
    };
    // clang-format on

    struct Node
    {
        Number constant;
        Op op = Op::Constant;
        std::uint32_t a = 0, b = 0, c = 0; ///< the operands' nodes; for a Variable, `a` is its position

        bool operator==(const Node& other) const
        {
            return constant.isIdentical(other.constant) && op == other.op && a == other.a && b == other.b
                && c == other.c;
        }
    };

    std::vector<Node> nodes; ///< the root is last

    static Expression parse(std::string_view text, const Scope& scope);
    static Expression constant(Number value) { return {{Node{value}}}; }

    bool isConstant() const { return nodes.back().op == Op::Constant; }
    Number evaluate(std::span<const Number> variables = {}) const;
    bool operator==(const Expression&) const = default;
};

/// The value of an expression that uses no variables.
Number evaluate(std::string_view text, const Scope& scope);

/// The words of an expression or a ${NAME} text that could be names, without parsing it.
std::vector<std::string> namesIn(std::string_view text);

} // namespace kiln
