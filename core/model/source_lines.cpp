#include "core/model/source_lines.h"

#include <deque>

namespace kiln {
namespace {

class LineLexer
{
public:
    explicit LineLexer(std::string_view text)
        : m_text(text)
    {
    }

    void run(const std::function<void(const SourceLine&)>& visit)
    {
        while (peek() != endOfText) {
            std::size_t begin = m_at;
            while (!endsLine(peek())) {
                begin = m_tokens.empty() ? m_at : begin;
                takeToken();
            }
            if (!m_tokens.empty())
                visit({begin, m_at, m_tokens, m_operands});
            m_tokens.clear();
            m_operands.clear();
            m_joined.clear();
            ++m_at;
        }
    }

private:
    static constexpr int endOfText = -1;
    static constexpr std::string_view hash = "#";

    static bool endsLine(int c) { return c == '\n' || c == '\r' || c == endOfText; }
    static bool isWordPart(int c)
    {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c >= 0x80;
    }

    /// The next character, past any backslash that joins two lines. clang allows blanks after that backslash.
    int peek()
    {
        while (m_at < m_text.size() && m_text[m_at] == '\\') {
            const std::size_t next = m_text.find_first_not_of(" \t", m_at + 1);
            if (next == std::string_view::npos || !endsLine(m_text[next]))
                break;
            m_at = next + (m_text.substr(next, 2) == "\r\n" ? 2 : 1);
        }
        return m_at < m_text.size() ? static_cast<unsigned char>(m_text[m_at]) : endOfText;
    }

    bool take(int c)
    {
        const bool isNext = peek() == c;
        m_at += isNext ? 1 : 0;
        return isNext;
    }

    /// Skips the rest of a comment after its first slash, and tells whether it was one.
    bool skipComment()
    {
        if (take('/')) {
            while (!endsLine(peek()))
                ++m_at;
            return true;
        }
        if (!take('*'))
            return false;
        while (peek() != endOfText && !(m_text[m_at++] == '*' && take('/'))) {}
        return true;
    }

    /// A literal that is never closed ends with its line, as an apostrophe in an #error does.
    void skipLiteral(int quote)
    {
        while (!endsLine(peek()) && !take(quote)) {
            if (m_text[m_at++] == '\\' && !endsLine(peek()))
                ++m_at;
        }
    }

    /// Skips the rest of R"mark(text)mark" from its first quote, and tells whether it was one.
    bool skipRawString()
    {
        constexpr std::size_t longestStart = 18;
        const std::size_t open = m_text.substr(m_at, longestStart).find('(');
        if (open == std::string_view::npos)
            return false;
        const std::string closing = ")" + std::string(m_text.substr(m_at + 1, open - 1)) + '"';
        const std::size_t close = m_text.find(closing, m_at + open);
        m_at = close == std::string_view::npos ? m_text.size() : close + closing.size();
        return true;
    }

    bool isInDirective() const { return m_tokens.size() > 1 && m_tokens[0] == hash; }

    void add(std::string_view token)
    {
        if (token.find('\\') != std::string_view::npos)
            token = m_joined.emplace_back(withJoinedLines(token));
        if (isInDirective())
            m_operands.append(m_followsGap && !m_operands.empty() ? " " : "").append(token);
        m_tokens.push_back(token);
        m_followsGap = false;
    }

    static std::string withJoinedLines(std::string_view token)
    {
        std::string joined;
        for (LineLexer part(token); part.peek() != endOfText; ++part.m_at)
            joined += token[part.m_at];
        return joined;
    }

    /// Takes a token, a blank or a comment.
    void takeToken()
    {
        const std::size_t start = m_at;
        const int first = static_cast<unsigned char>(m_text[m_at++]);
        if (first <= ' ' || (first == '/' && skipComment())) {
            m_followsGap = true;
            return;
        }
        if (first == '%' && take(':'))
            return add(hash);
        if (first == '"' || first == '\'') {
            skipLiteral(first);
        } else if (first == '<' && m_tokens.size() == 2 && isInDirective() && m_tokens[1] == "include") {
            skipLiteral('>');
        } else if (isWordPart(first) && !(first == 'R' && peek() == '"' && skipRawString())) {
            while (isWordPart(peek()))
                ++m_at;
        }
        add(m_text.substr(start, m_at - start));
    }

    std::string_view m_text;
    std::size_t m_at = 0;
    std::vector<std::string_view> m_tokens;
    std::deque<std::string> m_joined; ///< the tokens of this line that a backslash had split
    std::string m_operands;
    bool m_followsGap = false;
};

} // namespace

void forEachSourceLine(std::string_view text, const std::function<void(const SourceLine&)>& visit)
{
    LineLexer(text).run(visit);
}

std::vector<Directive> directivesOf(std::string_view source)
{
    std::vector<Directive> directives;
    forEachSourceLine(source, [&](const SourceLine& line) {
        if (!line.directive().empty())
            directives.push_back({std::string(line.directive()), std::string(line.operands)});
    });
    return directives;
}

} // namespace kiln
