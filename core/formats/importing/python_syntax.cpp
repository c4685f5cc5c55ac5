#include "core/formats/importing/python_syntax.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <cctype>
#include <charconv>
#include <utility>

namespace kiln {
namespace {

constexpr std::size_t longestPython = limits::MiB / 4; // a list of limits::tunedValues numbers fits
constexpr int deepestPython = 4 * limits::nesting; // each operator of a + b + c is a level

struct PythonOperator
{
    std::string_view name;
    int precedence;
};

constexpr int negationLevel = 3, comparisonLevel = 4, signLevel = 11;

// A longer spelling comes before any spelling that is its prefix.
constexpr std::array<PythonOperator, 22> pythonOperators{{
    {"or", 1}, {"and", 2}, {"<<", 8}, {">>", 8},  {"<=", 4}, {">=", 4}, {"==", 4}, {"!=", 4},
    {"<", 4},  {">", 4},   {"in", 4}, {"not", 4}, {"|", 5},  {"^", 6},  {"&", 7},  {"+", 9},
    {"-", 9},  {"**", 12}, {"*", 10}, {"//", 10}, {"/", 10}, {"%", 10},
}};

bool isPythonLetter(unsigned char c)
{
    return std::isalnum(c) != 0 || c == '_';
}

class PythonParser
{
    using Kind = PythonNode::Kind;
    enum class Items : std::uint8_t { Several, One, Generated };

public:
    explicit PythonParser(std::string_view text)
        : m_text(text)
        , m_rest(trimmed(text))
    {
    }

    PythonNode parse() { return group(""); }

private:
    [[noreturn]] void expected(std::string_view what) const
    {
        if (m_rest.empty())
            refuse("{} ends where {} is expected.", inQuotes(m_text), what);
        refuse("In {}, Kiln cannot translate {}: {} is expected there.", inQuotes(m_text), inQuotes(m_rest), what);
    }

    std::string_view word() const { return {m_rest.begin(), std::ranges::find_if_not(m_rest, isPythonLetter)}; }
    void skip(std::size_t length) { m_rest = trimmed(m_rest.substr(length)); }

    /// The empty token is the end.
    bool sees(std::string_view token) const
    {
        if (token.empty())
            return m_rest.empty();
        return isPythonLetter(token.front()) ? word() == token : m_rest.starts_with(token);
    }

    bool take(std::string_view token)
    {
        const bool found = sees(token);
        if (found)
            skip(token.size());
        return found;
    }

    void require(std::string_view token)
    {
        if (!take(token))
            expected(token.empty() ? "an operator" : inQuotes(token));
    }

    void attach(PythonNode& node, PythonNode part) const
    {
        node.depth = std::max(node.depth, part.depth + 1);
        if (node.depth > deepestPython)
            refuse("{} has more than {} operators in a row.", inQuotes(m_text), deepestPython);
        node.parts.push_back(std::move(part));
    }

    template<typename... Parts>
    PythonNode make(Kind kind, std::string_view text, Parts... parts) const
    {
        PythonNode node{kind, std::string(text)};
        (attach(node, std::move(parts)), ...);
        return node;
    }

    template<typename Rule>
    PythonNode nested(Rule rule)
    {
        if (++m_depth > limits::nesting)
            refuse("{} is nested more than {} deep.", inQuotes(m_text), limits::nesting);
        PythonNode node = rule();
        --m_depth;
        return node;
    }

    PythonNode conditional()
    {
        PythonNode yes = binary(1);
        if (!take("if"))
            return yes;
        PythonNode condition = binary(1);
        require("else");
        PythonNode no = nested([this] { return conditional(); });
        return make(Kind::Choice, "", std::move(condition), std::move(yes), std::move(no));
    }

    PythonNode binary(int weakest)
    {
        PythonNode left = nested([&] { return prefixed(weakest); });
        for (bool isChain = false;;) {
            const auto* next = std::ranges::find_if(pythonOperators, [&](const auto& o) { return sees(o.name); });
            if (next == pythonOperators.end() || next->precedence < weakest)
                return left;
            skip(next->name.size());
            if (next->name == "not")
                require("in");
            PythonNode right =
                next->name == "**" ? nested([this] { return binary(signLevel); }) : binary(next->precedence + 1);
            if (next->precedence != comparisonLevel) {
                left = make(Kind::Binary, next->name, std::move(left), std::move(right));
                continue;
            }
            if (!std::exchange(isChain, true))
                left = make(Kind::Chain, "", std::move(left));
            attach(left, make(Kind::Unary, next->name == "not" ? "not in" : next->name, std::move(right)));
        }
    }

    PythonNode prefixed(int weakest)
    {
        if (weakest <= negationLevel && take("not"))
            return make(Kind::Unary, "not", binary(negationLevel));
        for (const std::string_view sign : {"-", "+", "~"}) {
            if (take(sign))
                return make(Kind::Unary, sign, binary(signLevel));
        }
        PythonNode node = atom();
        while (take("[")) {
            PythonNode index = conditional();
            require("]");
            node = make(Kind::Index, "", std::move(node), std::move(index));
        }
        return node;
    }

    PythonNode atom()
    {
        if (take("("))
            return group(")");
        if (take("["))
            return group("]");
        if (sees("'") || sees("\""))
            return quoted();
        if (sees(".") || (!m_rest.empty() && m_rest.front() >= '0' && m_rest.front() <= '9'))
            return number();
        std::string path = name();
        while (take("."))
            path += "." + name();
        if (!take("("))
            return make(Kind::Name, path);
        PythonNode call = make(Kind::Call, path);
        items(call, ")");
        return call;
    }

    std::string name()
    {
        constexpr std::array<std::string_view, 10> keywords{"lambda", "for", "in",  "if", "else",
                                                            "and",    "or",  "not", "is", "import"};
        std::string found(word());
        if (!isIdentifier(found) || contains(keywords, found))
            expected("a number, a name or a list");
        skip(found.size());
        return found;
    }

    /// Reads items up to `end`, and returns what it found.
    Items items(PythonNode& node, std::string_view end)
    {
        Items found = Items::Several;
        while (!sees(end)) {
            PythonNode item = conditional();
            if (node.parts.empty() && !sees(","))
                found = sees("for") ? Items::Generated : Items::One;
            attach(node, found == Items::Generated ? comprehension(std::move(item)) : std::move(item));
            if (found != Items::Several || !take(","))
                break;
        }
        require(end);
        return found;
    }

    PythonNode group(std::string_view end)
    {
        PythonNode list = make(Kind::List, "");
        const Items found = items(list, end);
        if (found == Items::Several || (found == Items::One && end == "]"))
            return list;
        return std::move(list.parts.front());
    }

    PythonNode comprehension(PythonNode item)
    {
        PythonNode node = make(Kind::Comprehension, "", std::move(item));
        while (sees("for") || sees("if")) {
            if (node.parts.size() > limits::nesting)
                refuse("{} is nested more than {} deep.", inQuotes(m_text), limits::nesting);
            if (take("if")) {
                attach(node, make(Kind::If, "", binary(1)));
                continue;
            }
            require("for");
            const std::string variable = name();
            require("in");
            attach(node, make(Kind::For, variable, binary(1)));
        }
        return node;
    }

    PythonNode quoted()
    {
        std::string text;
        std::size_t next = 1;
        for (; next < m_rest.size() && m_rest[next] != m_rest.front(); ++next) {
            if (m_rest[next] == '\\'
                && (++next == m_rest.size() || !contains(std::string_view(R"(\'")"), m_rest[next])))
                expected("a text that escapes only quotes and backslashes");
            text += m_rest[next];
        }
        if (next == m_rest.size())
            expected("a text with a closing quote");
        skip(next + 1);
        return make(Kind::Text, text);
    }

    PythonNode number()
    {
        const std::string prefix = lowerCase(m_rest.substr(0, 2));
        const int base = prefix == "0x" ? 16 : prefix == "0o" ? 8 : prefix == "0b" ? 2 : 10;
        std::size_t length = 0;
        const auto goesOn = [&](char c) {
            const bool followsExponent = base == 10 && length > 0 && std::tolower(m_rest[length - 1]) == 'e';
            return isPythonLetter(c) || c == '.' || (followsExponent && (c == '-' || c == '+'));
        };
        while (length < m_rest.size() && goesOn(m_rest[length]))
            ++length;
        const std::string digits = replaced(m_rest.substr(0, length), "_", "").substr(base == 10 ? 0 : 2);
        const bool isReal = base == 10 && digits.find_first_of(".eE") != std::string::npos;
        const char* end = digits.data() + digits.size();
        std::uint64_t integer = 0;
        double real = 0;
        const auto [stop, error] =
            isReal ? std::from_chars(digits.data(), end, real) : std::from_chars(digits.data(), end, integer, base);
        // Python refuses 010, which C reads as 8.
        if (error != std::errc{} || stop != end || (base == 10 && integer != 0 && digits.front() == '0'))
            expected("a number of up to 64 bits");
        skip(length);
        return isReal ? make(Kind::Real, digits) : make(Kind::Integer, std::to_string(integer));
    }

    std::string_view m_text;
    std::string_view m_rest;
    int m_depth = 0;
};

} // namespace

PythonNode parsePython(std::string_view text)
{
    if (trimmed(text).empty())
        refuse("An expression is needed here.");
    if (text.size() > longestPython)
        refuse("{} is longer than the limit of {}.", inQuotes(text), formatBytes(longestPython));
    return PythonParser(text).parse();
}

} // namespace kiln
