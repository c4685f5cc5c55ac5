#include "core/formats/exporting/script.h"

#include "core/model/text.h"

#include <QString>

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace kiln {
namespace {

constexpr std::size_t scriptColumns = 120;

QString decoded(std::string_view text)
{
    return QString::fromUtf8(text.data(), std::ssize(text));
}

/// Makes text safe to follow a comment's mark. In C++, a final backslash would join the next line to the comment.
std::string commentText(std::string_view text)
{
    std::u32string shown = decoded(text).toStdU32String();
    std::ranges::replace_if(
        shown, [](char32_t c) { return !QChar::isPrint(c) || QChar::isSpace(c); }, U' ');
    const std::string line(trimmed(QString::fromStdU32String(shown).toStdString()));
    return line.ends_with('\\') || line.ends_with("?\?/") ? line + " ." : line;
}

} // namespace

std::string literalOf(const Number& value, HostLanguage language)
{
    using Long = std::numeric_limits<std::int64_t>;
    const bool isCpp = language == HostLanguage::Cpp;
    if (value.isInteger() && isCpp && value.integer() == Long::min())
        return "INT64_MIN";
    if (value.isInteger())
        return value.text() + (isCpp && value.integer() > Long::max() ? "ull" : "");
    const std::string sign = std::signbit(value.real()) ? "-" : "";
    if (std::isnan(value.real()))
        return sign + (isCpp ? "NAN" : "np.nan");
    if (std::isinf(value.real()))
        return sign + (isCpp ? "INFINITY" : "np.inf");
    const std::string text = value.text();
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string stringLiteral(std::string_view text)
{
    std::string literal = "\"";
    for (const char32_t c : decoded(text).toStdU32String()) {
        if (c == '"' || c == '\\')
            literal += {'\\', static_cast<char>(c)};
        else if (c < ' ' || c == 0x7f || (c == '?' && literal.back() == '?')) // the last could start a trigraph
            literal += fmt::format("\\{:03o}", static_cast<unsigned>(c));
        else if (!QChar::isPrint(c))
            literal += fmt::format("\\U{:08x}", static_cast<unsigned>(c));
        else
            literal += QString::fromUcs4(&c, 1).toStdString();
    }
    return literal + '"';
}

std::string plainName(std::string_view text)
{
    std::string spaced(text.substr(0, 48));
    std::ranges::replace_if(
        spaced, [](unsigned char c) { return c > 127 || !std::isalnum(c); }, ' ');
    const std::string name = fmt::to_string(fmt::join(split(spaced, ' '), "_"));
    return isIdentifier(name) ? name : "n" + name;
}

std::string Script::list(const std::vector<std::string>& items) const
{
    const std::string open = pick("{", "["), close = pick("}", "]");
    std::string text = fmt::format("{}{}{}", open, fmt::join(items, ", "), close);
    if (text.size() <= scriptColumns * 2 / 3 || items.size() == 1)
        return text;
    text = open;
    std::size_t column = scriptColumns;
    for (const std::string& item : items) {
        const bool wraps = column + item.size() > scriptColumns * 3 / 4;
        text += (wraps ? "\n    " : " ") + item + ",";
        column = (wraps ? 0 : column) + item.size() + 2;
    }
    return text + "\n" + close;
}

std::string Script::unique(const std::string& stem, std::string_view ending)
{
    std::string name = fmt::format("{}{}", stem, ending);
    // Counting on from the last number used keeps the cost of many names with one stem linear.
    for (int& repeats = m_repeats[name]; !m_names.insert(name).second; ++repeats)
        name = fmt::format("{}_{}{}", stem, repeats + 2, ending);
    return name;
}

std::string Script::name(std::string_view wanted, std::string_view role)
{
    return unique(plainName(wanted), fmt::format("_{}", role));
}

std::string Script::constantName(std::string_view wanted)
{
    std::string stem = plainName(wanted);
    for (char& c : std::span(stem).first(isCpp() ? 1 : stem.size()))
        c = static_cast<char>(std::toupper(c));
    return unique(pick("k", "") + stem, "");
}

void Script::line(std::string_view code)
{
    const std::string indent(4 * m_depth, ' ');
    m_text += indent + replaced(code, "\n", "\n" + indent) + '\n';
    m_allowsGap = true;
}

void Script::gap()
{
    if (std::exchange(m_allowsGap, false))
        m_text += '\n';
}

void Script::comment(std::string_view text)
{
    for (const std::string& paragraph : split(text, '\n')) {
        std::string row;
        const auto flush = [&] { line(pick("// ", "# ") + commentText(std::exchange(row, {}))); };
        for (const std::string& word : split(paragraph, ' ')) {
            if (!row.empty() && 4 * m_depth + row.size() + word.size() + 3 > scriptColumns)
                flush();
            row += word + ' ';
        }
        flush();
    }
}

void Script::statement(std::string_view code, std::string_view remark)
{
    line(fmt::format("{}{}{}", code, pick(";", ""), remark.empty() ? "" : pick(" // ", "  # ") + commentText(remark)));
    m_isBlockEmpty = false;
}

void Script::declare(std::string_view type, std::string_view name, std::string_view value)
{
    statement(fmt::format("{}{} = {}", isCpp() ? fmt::format("{} ", type) : "", name, value));
}

void Script::open(std::string_view head)
{
    line(fmt::format("{}{}", head, pick(" {", ":")));
    ++m_depth;
    m_isBlockEmpty = true;
    m_allowsGap = false;
}

void Script::close()
{
    if (m_text.ends_with("\n\n"))
        m_text.pop_back();
    if (!isCpp() && m_isBlockEmpty)
        line("pass");
    --m_depth;
    if (isCpp())
        line("}");
    m_isBlockEmpty = false;
    m_allowsGap = true;
}

} // namespace kiln
