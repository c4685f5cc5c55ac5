#include "core/sources/text_map.h"

#include "core/model/params.h"

#include <bit>

namespace kiln {
namespace {

std::size_t firstCharacterSize(std::string_view text)
{
    const auto ones = [](char byte) {
        return static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(byte)));
    };
    const std::size_t size = ones(text.front());
    const bool isWhole = size >= 2 && size <= std::min<std::size_t>(4, text.size())
                      && std::ranges::all_of(text.substr(1, size - 1), [&](char byte) { return ones(byte) == 1; });
    return isWhole ? size : 1;
}

bool endsLine(std::string_view text, std::size_t at)
{
    return text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n");
}

} // namespace

TextMap::TextMap(std::string_view written, const Scope& scope)
{
    Replacement last;
    for (auto open = written.find("${"); open != std::string_view::npos; open = written.find("${", last.written.end)) {
        const std::size_t end = std::min(written.find('}', open), written.size() - 1) + 1;
        const std::size_t begin = last.compiled.end + (open - last.written.end);
        last = {{open, end}, {begin, begin + substitute(written.substr(open, end - open), scope).size()}};
        m_replacements.push_back(last);
    }
}

std::size_t TextMap::map(std::size_t offset, TextSpan Replacement::*from, TextSpan Replacement::*to) const
{
    const auto next = std::ranges::upper_bound(m_replacements, offset, {},
                                               [&](const Replacement& entry) { return (entry.*from).begin; });
    if (next == m_replacements.begin())
        return offset;
    const Replacement& last = *(next - 1);
    return offset < (last.*from).end ? (last.*to).begin : (last.*to).end + (offset - (last.*from).end);
}

std::size_t TextMap::toCompiled(std::size_t offset) const
{
    return map(offset, &Replacement::written, &Replacement::compiled);
}

std::size_t TextMap::toWritten(std::size_t offset) const
{
    return map(offset, &Replacement::compiled, &Replacement::written);
}

TextSpan TextMap::toWritten(TextSpan span) const
{
    TextSpan result{toWritten(span.begin), toWritten(span.end)};
    for (const Replacement& entry : m_replacements) {
        if (entry.compiled.begin < std::max(span.end, span.begin + 1) && span.begin < entry.compiled.end)
            result.end = std::max(result.end, entry.written.end);
    }
    return result;
}

LineAndColumn lineAndColumn(std::string_view text, std::size_t offset)
{
    LineAndColumn place;
    for (std::size_t at = 0; at < std::min(offset, text.size()); at += firstCharacterSize(text.substr(at))) {
        if (endsLine(text, at))
            place = {place.line + 1, 1};
        else
            ++place.column;
    }
    return place;
}

std::size_t offsetOf(std::string_view text, LineAndColumn place)
{
    std::size_t at = 0;
    for (int line = 1; line < place.line && at < text.size(); ++at)
        line += endsLine(text, at) ? 1 : 0;
    for (int column = 1; column < place.column && at < text.size() && text[at] != '\n' && text[at] != '\r'; ++column)
        at += firstCharacterSize(text.substr(at));
    return at;
}

} // namespace kiln
