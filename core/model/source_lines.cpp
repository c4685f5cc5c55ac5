#include "core/model/source_lines.h"

#include <deque>
#include <string>
#include <vector>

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
                visit({begin, m_at, m_tokens});
            m_tokens.clear();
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

    void skipBlockComment()
    {
        while (peek() != endOfText) {
            if (m_text[m_at++] == '*' && take('/'))
                return;
        }
    }

    /// A literal that is never closed ends with its line, as an apostrophe in an #error does.
    void skipLiteral(int quote)
    {
        while (!endsLine(peek()) && !take(quote)) {
            if (m_text[m_at++] == '\\' && !endsLine(peek()))
                ++m_at;
        }
    }

    /// Takes a token, a blank or a comment.
    void takeToken()
    {
        const std::size_t start = m_at;
        const int first = static_cast<unsigned char>(m_text[m_at++]);
        if (first <= ' ')
            return;
        if (first == '/' && take('*'))
            return skipBlockComment();
        if (first == '/' && take('/')) {
            while (!endsLine(peek()))
                ++m_at;
            return;
        }
        if (first == '%' && take(':'))
            return m_tokens.push_back(hash);
        if (first == '"' || first == '\'') {
            skipLiteral(first);
            return m_tokens.push_back(m_text.substr(start, m_at - start));
        }
        if (!isWordPart(first))
            return m_tokens.push_back(m_text.substr(start, 1));
        while (isWordPart(peek()))
            ++m_at;
        std::string_view word = m_text.substr(start, m_at - start);
        if (word.find('\\') != std::string_view::npos) {
            std::string& joined = m_joined.emplace_back(word);
            std::erase_if(joined, [](unsigned char c) { return !isWordPart(c); });
            word = joined;
        }
        m_tokens.push_back(word);
    }

    std::string_view m_text;
    std::size_t m_at = 0;
    std::vector<std::string_view> m_tokens;
    std::deque<std::string> m_joined; ///< the words of this line that a backslash had split
};

} // namespace

void forEachSourceLine(std::string_view text, const std::function<void(const SourceLine&)>& visit)
{
    LineLexer(text).run(visit);
}

} // namespace kiln
