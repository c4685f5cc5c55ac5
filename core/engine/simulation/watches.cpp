#include "core/engine/simulation/watches.h"

#include "core/model/error.h"
#include "core/model/expression.h"
#include "core/model/limits.h"
#include "core/model/text.h"

namespace kiln {
namespace {

class WatchParser
{
public:
    WatchParser(std::string_view text, std::span<const insight::Variable> variables, const ValueReader& reader)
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
        const insight::Variable* variable = findNamed(m_variables, word());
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

    /// All that is left. Each place becomes a name, and Expression does the rest.
    Number arithmetic()
    {
        Scope scope;
        std::string formula;
        for (bool wantsOperand = true; !m_rest.empty(); m_rest = trimmed(m_rest)) {
            if (const std::optional<Stored> value = wantsOperand ? place() : std::nullopt) {
                const std::string name = fmt::format("value{}", scope.numbers.size());
                scope.numbers[name] = m_reader.number(*value);
                formula += name;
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
        return evaluate(formula, scope);
    }

    bool isDone() const { return m_rest.empty(); }

private:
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
    std::span<const insight::Variable> m_variables;
    const ValueReader& m_reader;
};

} // namespace

DebugValue evaluateWatch(const std::string& text, std::span<const insight::Variable> variables,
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
