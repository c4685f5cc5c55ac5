#include "core/formats/directives.h"

#include "core/model/text.h"

namespace kiln {
namespace {

std::string withJoinedLines(std::string_view source)
{
    std::string text = replaced(source, "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    return replaced(text, "\\\n", "");
}

std::size_t lengthThrough(std::string_view text, std::string_view end, std::size_t from)
{
    const std::size_t at = text.find(end, from);
    return at == std::string_view::npos ? text.size() : at + end.size();
}

/// A literal that is never closed ends with its line, as an apostrophe in an inactive branch must.
std::size_t quotedLength(std::string_view text, char close)
{
    std::size_t at = 1;
    while (at < text.size() && text[at] != close && text[at] != '\n')
        at += text[at] == '\\' ? 2 : 1;
    return at < text.size() && text[at] == close ? at + 1 : std::min(at, text.size());
}

/// The length of the token that `text` begins with. `line` is what came before it.
std::size_t tokenLength(std::string_view text, std::string_view line)
{
    constexpr std::size_t longestRawStart = 19;
    if (const std::size_t open = text.starts_with("R\"") ? text.substr(0, longestRawStart).find('(') : text.npos;
        open != text.npos)
        return lengthThrough(text, ")" + std::string(text.substr(2, open - 2)) + '"', open);
    if (text.front() == '"' || text.front() == '\'')
        return quotedLength(text, text.front());
    if (text.front() == '<' && trimmed(line).ends_with("include"))
        return quotedLength(text, '>');
    return std::max<std::size_t>(leadingWord(text).size(), 1);
}

} // namespace

std::string_view leadingWord(std::string_view text)
{
    const auto isInWord = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    return {text.begin(), std::ranges::find_if_not(text, isInWord)};
}

std::vector<Directive> directivesOf(std::string_view source)
{
    if (source.find('#') == std::string_view::npos)
        return {};
    const std::string joined = withJoinedLines(source) + "\n\n";
    std::vector<Directive> directives;
    std::string line;
    for (std::string_view text = joined; !text.empty();) {
        std::size_t length = 1;
        if (text.front() == '\n') {
            if (const std::string_view whole = trimmed(line); whole.starts_with('#')) {
                const std::string_view body = trimmed(whole.substr(1)), name = leadingWord(body);
                directives.push_back({std::string(name), std::string(trimmed(body.substr(name.size())))});
            }
            line.clear();
        } else if (text.starts_with("//")) {
            length = text.find('\n');
        } else if (text.starts_with("/*")) {
            length = lengthThrough(text, "*/", 2);
            line += ' ';
        } else {
            length = tokenLength(text, line);
            line += text.substr(0, length);
        }
        text.remove_prefix(length);
    }
    return directives;
}

} // namespace kiln
