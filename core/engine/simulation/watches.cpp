#include "core/engine/simulation/watches.h"

#include "core/model/error.h"
#include "core/model/expression.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <charconv>

namespace kiln {
namespace {

/// Makes each `/` between integers drop the fraction, as it does in the kernel.
Expression withIntegerDivision(Expression expression, std::span<const Number> values)
{
    using Op = Expression::Op;
    std::vector<bool> isInteger;
    const auto valueOf = [&](std::uint32_t node) {
        return Expression{{expression.nodes.begin(), expression.nodes.begin() + node + 1}}.evaluate(values);
    };
    for (Expression::Node& node : expression.nodes) {
        const Op op = node.op;
        isInteger.push_back(op == Op::Variable                  ? values[node.a].isInteger()
                            : op == Op::Constant                ? node.constant.isInteger()
                            : op == Op::Choose                  ? isInteger[node.b] && isInteger[node.c]
                            : op == Op::Negate || op == Op::Abs ? isInteger[node.a]
                            : (op >= Op::Add && op <= Op::Remainder) || op == Op::Min || op == Op::Max
                                ? isInteger[node.a] && isInteger[node.b]
                                : (op < Op::Floor || op > Op::Cos) && op != Op::Pow);
        if (op != Op::Divide || !isInteger.back())
            continue;
        attempt([&] { // a division by zero is an error only if its branch is taken
            if (const Int128 divisor = valueOf(node.b).toInteger(); divisor != 0)
                node = {Number(valueOf(node.a).toInteger() / divisor)};
        });
    }
    return expression;
}

class WatchParser
{
public:
    WatchParser(std::string_view text, std::span<const plugin_api::Variable> variables, const ValueReader& reader)
        : m_rest(trimmed(text))
        , m_variables(variables)
        , m_reader(reader)
    {
    }

    /// Takes a variable and all that selects from it, if the text begins with one.
    std::optional<Stored> place()
    {
        const std::string_view before = m_rest;
        const bool isPointedTo = take("*");
        const plugin_api::Variable* variable = findNamed(m_variables, word());
        if (!variable || m_rest.starts_with('(')) {
            m_rest = before;
            return {};
        }
        Stored value = storedAt(*variable);
        for (;;) {
            if (take("["))
                value = m_reader.element(value, static_cast<std::int64_t>(subscript().toInteger()));
            else if (take("->"))
                value = m_reader.member(m_reader.element(value, 0), word());
            else if (take("."))
                value = m_reader.member(value, word());
            else
                return isPointedTo ? m_reader.element(value, 0) : value;
        }
    }

    /// Evaluates the rest of the text. Each place and each number becomes a variable of an Expression.
    Number arithmetic()
    {
        Scope scope;
        std::vector<Number> values;
        std::string formula;
        for (bool wantsOperand = true; !m_rest.empty(); m_rest = trimmed(m_rest)) {
            if (const std::optional<Number> value = wantsOperand ? operand() : std::nullopt) {
                formula += scope.variables.emplace_back(fmt::format("value{}", values.size())) + " ";
                values.push_back(*value);
                wantsOperand = false;
            } else if (const std::string_view token = word(); !token.empty()) {
                if (isIdentifier(token) && !m_rest.starts_with('(') && !formula.ends_with('.'))
                    refuse("There is no variable {} here. {}", inQuotes(token),
                           suggestion(token, namesOf(m_variables)));
                formula += token;
                wantsOperand = false;
            } else {
                wantsOperand = m_rest.front() != ')' && m_rest.front() != '.';
                formula += m_rest.front();
                m_rest.remove_prefix(1);
            }
        }
        return withIntegerDivision(Expression::parse(formula, scope), values).evaluate(values);
    }

    bool isDone() const { return m_rest.empty(); }

private:
    std::optional<Number> operand()
    {
        if (const std::optional<Stored> value = place())
            return m_reader.number(*value);
        double ignored = 0;
        if (!std::isdigit(static_cast<unsigned char>(m_rest.front())))
            return {};
        const char* start = m_rest.data();
        m_rest.remove_prefix(std::from_chars(start, start + m_rest.size(), ignored).ptr - start);
        const std::string_view tail = word(); // the digits after 0x, or a suffix
        return evaluate({start, tail.data() + tail.size()}, {});
    }

    bool take(std::string_view token)
    {
        const bool isThere = m_rest.starts_with(token);
        m_rest = trimmed(m_rest.substr(isThere ? token.size() : 0));
        return isThere;
    }

    std::string_view word()
    {
        const auto end =
            std::ranges::find_if(m_rest, [](unsigned char letter) { return !std::isalnum(letter) && letter != '_'; });
        const std::string_view taken(m_rest.begin(), end);
        m_rest = trimmed(m_rest.substr(taken.size()));
        return taken;
    }

    Number subscript()
    {
        int open = 1;
        const auto end =
            std::ranges::find_if(m_rest, [&](char letter) { return (open += (letter == '[') - (letter == ']')) == 0; });
        if (end == m_rest.end())
            refuse("A ] is missing.");
        const std::string_view inside(m_rest.begin(), end);
        m_rest = trimmed(m_rest.substr(inside.size() + 1));
        return WatchParser(inside, m_variables, m_reader).arithmetic();
    }

    std::string_view m_rest;
    std::span<const plugin_api::Variable> m_variables;
    const ValueReader& m_reader;
};

} // namespace

DebugValue evaluateWatch(const std::string& text, std::span<const plugin_api::Variable> variables,
                         const ValueReader& reader)
{
    if (text.size() > limits::expressionBytes || std::ranges::count(text, '[') > limits::nesting)
        refuse("The expression is too long.");
    WatchParser whole(text, variables, reader);
    if (const std::optional<Stored> value = whole.place(); value && whole.isDone())
        return reader.show(text, *value);
    return {text, "", WatchParser(text, variables, reader).arithmetic().text()};
}

} // namespace kiln
