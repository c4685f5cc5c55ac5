#include "core/formats/conditions.h"

#include "core/model/cuda.h"
#include "core/model/tested_macros.h"
#include "core/model/text.h"

#include <array>
#include <climits>
#include <cstdlib>

namespace kiln {
namespace {

bool mayBePredefined(std::string_view name)
{
    return mayBeDriversMacro(name) || name.starts_with("CUDA") || name == "true" || name == "false";
}

/// The letters, digits and underscores that a text begins with.
std::string_view leadingWord(std::string_view text)
{
    const auto isInWord = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    return {text.begin(), std::ranges::find_if_not(text, isInWord)};
}

/// Reads an #if's expression by precedence climbing. Kiln's own expressions have no unknown values.
class ConditionReader
{
public:
    explicit ConditionReader(const Macros& macros)
        : m_macros(macros)
    {
    }

    Truth read(std::string_view text)
    {
        expand(text);
        const Integer value = binary(0);
        return m_isLost || m_next < m_tokens.size() || !value ? Truth::Maybe : *value != 0 ? Truth::Yes : Truth::No;
    }

private:
    using Integer = std::optional<long long>; ///< absent if it depends on the driver

    static constexpr std::size_t mostTokens = 1000; // This bounds the recursion, and a macro that names itself.

    static int precedenceOf(std::string_view sign)
    {
        constexpr std::array<std::string_view, 10> levels{" || ",    " && ",        " | ",     " ^ ",   " & ",
                                                          " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
        const std::string spaced = " " + std::string(sign) + " ";
        const auto* level = std::ranges::find_if(levels, [&](auto signs) { return signs.find(spaced) != signs.npos; });
        return level == levels.end() ? -1 : static_cast<int>(level - levels.begin());
    }

    static Integer apply(std::string_view sign, Integer left, Integer right)
    {
        if (sign == "&&" && (left == 0 || right == 0))
            return 0;
        if (sign == "||" && (left.value_or(0) != 0 || right.value_or(0) != 0))
            return 1;
        // Small numbers that are not negative neither overflow nor depend on being unsigned.
        const auto isPlain = [](Integer value) { return value >= 0 && value <= INT_MAX; };
        if (!isPlain(left) || !isPlain(right))
            return {};
        const long long a = *left, b = *right;
        const bool shifts = b < 32, divides = b != 0;
        const std::map<std::string_view, Integer> results{{"||", 0},
                                                          {"&&", 1},
                                                          {"|", a | b},
                                                          {"^", a ^ b},
                                                          {"&", a & b},
                                                          {"==", a == b},
                                                          {"!=", a != b},
                                                          {"<", a < b},
                                                          {">", a > b},
                                                          {"<=", a <= b},
                                                          {">=", a >= b},
                                                          {"+", a + b},
                                                          {"-", a - b},
                                                          {"*", a * b},
                                                          {"<<", shifts ? Integer(a << b) : Integer()},
                                                          {">>", shifts ? Integer(a >> b) : Integer()},
                                                          {"/", divides ? Integer(a / b) : Integer()},
                                                          {"%", divides ? Integer(a % b) : Integer()}};
        return results.at(sign);
    }

    void expand(std::string_view text)
    {
        while (!(text = trimmed(text)).empty() && !(m_isLost = m_isLost || ++m_count > mostTokens)) {
            std::string_view token = leadingWord(text);
            if (token.empty())
                token = text.substr(0, precedenceOf(text.substr(0, 2)) >= 0 ? 2 : 1);
            text.remove_prefix(token.size());
            const auto follows = [&](std::size_t back, std::string_view word) {
                return m_tokens.size() >= back && m_tokens[m_tokens.size() - back] == word;
            };
            const bool isTested = follows(1, "defined") || (follows(1, "(") && follows(2, "defined"));
            if (const auto value = isTested ? std::nullopt : m_macros.valueOf(token))
                expand(*value);
            else
                m_tokens.emplace_back(token);
        }
    }

    std::string_view peek() const { return m_next < m_tokens.size() ? std::string_view(m_tokens[m_next]) : ""; }
    std::string_view take() { return m_next < m_tokens.size() ? std::string_view(m_tokens[m_next++]) : ""; }
    void expect(std::string_view token) { m_isLost = take() != token || m_isLost; }

    Integer binary(int lowest)
    {
        Integer left = unary();
        while (precedenceOf(peek()) >= lowest) {
            const std::string_view sign = take();
            left = apply(sign, left, binary(precedenceOf(sign) + 1));
        }
        return left;
    }

    Integer definedness()
    {
        const bool isBracketed = peek() == "(";
        if (isBracketed)
            take();
        const Truth truth = m_macros.isDefined(take());
        if (isBracketed)
            expect(")");
        return truth == Truth::Maybe ? Integer() : Integer(truth == Truth::Yes);
    }

    Integer unary()
    {
        const std::string token(take());
        if (token == "defined")
            return definedness();
        if (token == "(") {
            const Integer value = binary(0);
            expect(")");
            return value;
        }
        if (token == "!" || token == "-") {
            const Integer value = unary();
            return !value ? value : Integer(token == "!" ? *value == 0 : -*value);
        }
        if (isIdentifier(token))
            return m_macros.isDefined(token) == Truth::No ? Integer(0) : Integer();
        char* end = nullptr;
        const long long value = std::strtoll(token.c_str(), &end, 0);
        m_isLost = m_isLost || end == token.c_str() || std::string_view(end).find_first_not_of("uUlL") != token.npos;
        return value;
    }

    const Macros& m_macros;
    std::vector<std::string> m_tokens;
    std::size_t m_next = 0, m_count = 0;
    bool m_isLost = false;
};

} // namespace

Truth negated(Truth truth)
{
    return truth == Truth::Maybe ? truth : truth == Truth::Yes ? Truth::No : Truth::Yes;
}

Macros::Macros(bool othersMayExist)
    : m_othersMayExist(othersMayExist)
{
}

Macros::State Macros::stateOf(std::string_view name) const
{
    const auto known = m_states.find(name);
    return known != m_states.end() ? known->second
                                   : State{m_othersMayExist || mayBePredefined(name) ? Truth::Maybe : Truth::No};
}

void Macros::set(std::string_view name, State state, Truth isReached)
{
    const State old = stateOf(name);
    if (isReached == Truth::Maybe && state != old)
        state = {state.isDefined == old.isDefined ? old.isDefined : Truth::Maybe};
    if (isReached == Truth::No || state == old)
        return;
    m_states[std::string(name)] = std::move(state);
    ++m_revision;
}

void Macros::assumeLanguageOf(const ProgramSource& program)
{
    const auto assume = [this](Truth isDefined, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names)
            set(name, {m_othersMayExist && isDefined == Truth::No ? Truth::Maybe : isDefined}, Truth::Yes);
    };
    if (isCuda(program)) {
        assume(Truth::Yes, {"__CUDACC__", "__cplusplus"});
        return assume(Truth::No, {"__OPENCL_VERSION__", "__OPENCL_C_VERSION__"});
    }
    assume(Truth::Yes, {"__OPENCL_VERSION__", "CL_VERSION_1_0", "CL_VERSION_1_1", "CL_VERSION_1_2"});
    assume(Truth::No, {"__CUDACC__", "__CUDACC_RTC__", "__NVCC__", "__HIPCC__"});
    const auto namesCpp = [](const std::string& text) {
        return text.find("++") != std::string::npos || text.ends_with("clcpp");
    };
    const auto isCppSource = [](const std::string& path) { return path.ends_with(".clcpp"); };
    if (m_othersMayExist || std::ranges::any_of(program.options, namesCpp)
        || std::ranges::any_of(program.sources, isCppSource))
        return;
    assume(Truth::Yes, {"__OPENCL_C_VERSION__"});
    assume(Truth::No, {"__cplusplus", "__OPENCL_CPP_VERSION__"});
}

void Macros::define(std::string_view definition, Truth isReached)
{
    const std::string_view name = leadingWord(definition), rest = definition.substr(name.size());
    set(name, {Truth::Yes, rest.starts_with('(') ? std::nullopt : std::optional(std::string(trimmed(rest)))},
        isReached);
}

void Macros::undefine(std::string_view name, Truth isReached)
{
    set(leadingWord(name), {}, isReached);
}

Truth Macros::isDefined(std::string_view name) const
{
    return isIdentifier(name) ? stateOf(name).isDefined : Truth::Maybe;
}

std::optional<std::string> Macros::valueOf(std::string_view name) const
{
    return stateOf(name).value;
}

Truth Macros::evaluate(std::string_view condition) const
{
    return ConditionReader(*this).read(condition);
}

} // namespace kiln
