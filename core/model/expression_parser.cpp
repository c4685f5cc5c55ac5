#include "core/model/error.h"
#include "core/model/expression.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <array>
#include <cctype>
#include <charconv>
#include <limits>

namespace kiln {
namespace {

using Op = Expression::Op;

struct Operator
{
    std::string_view name;
    Op op;
    int precedence;
};

// The precedence is C's. A longer spelling comes before any spelling that is its prefix.
constexpr std::array<Operator, 17> operators{{
    {"||", Op::Or, 1},
    {"&&", Op::And, 2},
    {"|", Op::BitOr, 3},
    {"&", Op::BitAnd, 4},
    {"==", Op::Equal, 5},
    {"!=", Op::NotEqual, 5},
    {"<<", Op::ShiftLeft, 7},
    {">>", Op::ShiftRight, 7},
    {"<=", Op::LessEqual, 6},
    {">=", Op::GreaterEqual, 6},
    {"<", Op::Less, 6},
    {">", Op::Greater, 6},
    {"+", Op::Add, 8},
    {"-", Op::Subtract, 8},
    {"*", Op::Multiply, 9},
    {"/", Op::Divide, 9},
    {"%", Op::Remainder, 9},
}};

struct Function
{
    std::string_view name;
    Op op;
    std::size_t arity;
};

constexpr std::array<Function, 13> functions{{
    {"min", Op::Min, 2},
    {"max", Op::Max, 2},
    {"abs", Op::Abs, 1},
    {"floor", Op::Floor, 1},
    {"ceil", Op::Ceil, 1},
    {"ceil_div", Op::CeilDiv, 2},
    {"round_up", Op::RoundUp, 2},
    {"log2", Op::Log2, 1},
    {"pow", Op::Pow, 2},
    {"sqrt", Op::Sqrt, 1},
    {"exp", Op::Exp, 1},
    {"sin", Op::Sin, 1},
    {"cos", Op::Cos, 1},
}};

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

std::size_t wordLength(std::string_view text)
{
    const auto* end = std::ranges::find_if(text, [](unsigned char c) { return !std::isalnum(c) && c != '_'; });
    return static_cast<std::size_t>(end - text.begin());
}

class Parser
{
public:
    Parser(std::string_view text, const Scope& scope)
        : m_text(text)
        , m_rest(trimmed(text))
        , m_scope(scope)
    {
    }

    Expression parse()
    {
        conditional();
        if (!m_rest.empty())
            expected("an operator");
        return m_hasVariable ? std::move(m_result) : Expression::constant(m_result.evaluate());
    }

private:
    [[noreturn]] void expected(std::string_view what) const
    {
        if (m_rest.empty())
            refuse("{} ends where {} is expected.", inQuotes(m_text), what);
        const std::string_view hint = m_rest.starts_with('^') ? " For a power, write pow(a, b)."
                                    : m_rest.starts_with(',')
                                        ? " Write numbers with a decimal point and no thousands separators."
                                    : m_rest.starts_with("${") ? " In an expression, write a param's name without ${ }."
                                                               : "";
        refuse("In {}, {} is expected at {}.{}", inQuotes(m_text), what, inQuotes(m_rest), hint);
    }

    void skip(std::size_t length) { m_rest = trimmed(m_rest.substr(length)); }

    bool take(std::string_view token)
    {
        const bool found = m_rest.starts_with(token);
        if (found)
            skip(token.size());
        return found;
    }

    void require(std::string_view token)
    {
        if (!take(token))
            expected(inQuotes(token));
    }

    std::uint32_t add(const Expression::Node& node)
    {
        m_result.nodes.push_back(node);
        return static_cast<std::uint32_t>(m_result.nodes.size() - 1);
    }

    std::uint32_t nested(std::uint32_t (Parser::*rule)())
    {
        if (++m_depth > limits::nesting)
            refuse("{} is nested more than {} deep.", inQuotes(m_text), limits::nesting);
        const std::uint32_t node = (this->*rule)();
        --m_depth;
        return node;
    }

    std::uint32_t conditional()
    {
        const std::uint32_t condition = binary(1);
        if (!take("?"))
            return condition;
        const std::uint32_t yes = nested(&Parser::conditional);
        require(":");
        const std::uint32_t no = nested(&Parser::conditional);
        return add({.op = Op::Choose, .a = condition, .b = yes, .c = no});
    }

    std::uint32_t binary(int weakest)
    {
        std::uint32_t left = operand();
        for (;;) {
            const auto* next =
                std::ranges::find_if(operators, [&](const auto& o) { return m_rest.starts_with(o.name); });
            if (next == operators.end() || next->precedence < weakest)
                return left;
            skip(next->name.size());
            const std::uint32_t right = binary(next->precedence + 1);
            left = add({.op = next->op, .a = left, .b = right});
        }
    }

    std::uint32_t operand()
    {
        if (take("-"))
            return add({.op = Op::Negate, .a = nested(&Parser::operand)});
        if (take("!"))
            return add({.op = Op::Not, .a = nested(&Parser::operand)});
        if (take("+"))
            return nested(&Parser::operand);
        if (take("(")) {
            const std::uint32_t inner = nested(&Parser::conditional);
            require(")");
            return inner;
        }
        if (!m_rest.empty() && (isDigit(m_rest.front()) || m_rest.front() == '.'))
            return add({literal()});
        const std::string_view word = m_rest.substr(0, wordLength(m_rest));
        if (word.empty())
            expected("a number or a name");
        skip(word.size());
        return take("(") ? call(word) : name(word);
    }

    Number literal()
    {
        const char* end = m_rest.data() + m_rest.size();
        const bool hex = m_rest.starts_with("0x") || m_rest.starts_with("0X");
        std::uint64_t integer = 0;
        double real = 0;
        const auto asInteger = std::from_chars(m_rest.data() + (hex ? 2 : 0), end, integer, hex ? 16 : 10);
        const auto asReal = hex ? asInteger : std::from_chars(m_rest.data(), end, real);
        const bool isInteger = asInteger.ptr == asReal.ptr && asInteger.ec == std::errc{};
        if (asReal.ec == std::errc::result_out_of_range)
            refuse("A number in {} does not fit 64 bits.", inQuotes(m_text));
        if (asReal.ec != std::errc{})
            expected("a number");
        // Numbers are often pasted from C, suffix and all.
        const std::string_view after(asReal.ptr, end);
        const std::string suffix = lowerCase(after.substr(0, wordLength(after)));
        const bool known = suffix == "f" || (isInteger && (suffix == "u" || suffix == "l" || suffix == "ul"));
        skip(static_cast<std::size_t>(asReal.ptr - m_rest.data()) + (known ? suffix.size() : 0));
        return isInteger ? Number(integer) : Number(real);
    }

    std::uint32_t call(std::string_view word)
    {
        const Function* function = findNamed(functions, word);
        if (!function)
            refuse("There is no function {}. {}", inQuotes(word), suggestion(word, namesOf(functions)));
        std::vector<std::uint32_t> arguments;
        do
            arguments.push_back(nested(&Parser::conditional));
        while (take(","));
        require(")");
        const bool variadic = function->op == Op::Min || function->op == Op::Max;
        if (arguments.size() < function->arity || (arguments.size() > function->arity && !variadic))
            refuse("{} takes {}, not {}.", word, plural(function->arity, "argument"), arguments.size());

        std::uint32_t result = arguments.front();
        // Rounding a quotient is one exact operation, since the quotient alone would be a double.
        if (auto& node = m_result.nodes[result];
            node.op == Op::Divide && (function->op == Op::Floor || function->op == Op::Ceil)) {
            node.op = function->op == Op::Floor ? Op::FloorDiv : Op::CeilDiv;
            return result;
        }
        if (function->arity == 1)
            return add({.op = function->op, .a = result});
        for (std::size_t i = 1; i < arguments.size(); ++i)
            result = add({.op = function->op, .a = result, .b = arguments[i]});
        return result;
    }

    std::uint32_t name(std::string_view word)
    {
        for (auto i = static_cast<std::uint32_t>(m_scope.variables.size()); i-- > 0;) {
            if (m_scope.variables[i] == word) {
                m_hasVariable = true;
                return add({.op = Op::Variable, .a = i});
            }
        }
        if (const auto found = m_scope.numbers.find(word); found != m_scope.numbers.end())
            return add({found->second});
        if (word == "true" || word == "false")
            return add({word == "true" ? 1 : 0});
        if (word == "nan")
            return add({std::numeric_limits<double>::quiet_NaN()});
        if (word == "inf")
            return add({std::numeric_limits<double>::infinity()});
        if (m_scope.texts.contains(word))
            refuse("{} is a text param, and a number is needed here.", inQuotes(word));
        std::vector<std::string> known = m_scope.variables;
        std::erase(known, ""); // loops without a counter
        for (const auto& entry : m_scope.numbers)
            known.push_back(entry.first);
        for (const auto& entry : m_scope.texts)
            known.push_back(entry.first);
        refuse("There is no param {}. {}", inQuotes(word), suggestion(word, known));
    }

    std::string_view m_text;
    std::string_view m_rest;
    const Scope& m_scope;
    Expression m_result;
    int m_depth = 0;
    bool m_hasVariable = false;
};

} // namespace

Expression Expression::parse(std::string_view text, const Scope& scope)
{
    if (trimmed(text).empty())
        refuse("A number or an expression is needed here.");
    if (text.size() > limits::expressionBytes)
        refuse("{} is longer than the limit of {} characters.", inQuotes(text), formatCount(limits::expressionBytes));
    return Parser(text, scope).parse();
}

std::vector<std::string> namesIn(std::string_view text)
{
    std::vector<std::string> names;
    while (!text.empty()) {
        const std::size_t length = wordLength(text);
        if (length > 0 && !isDigit(text.front()) && !trimmed(text.substr(length)).starts_with('('))
            names.emplace_back(text.substr(0, length));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return names;
}

} // namespace kiln
