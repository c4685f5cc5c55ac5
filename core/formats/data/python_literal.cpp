#include "core/formats/data/python_literal.h"

#include "core/model/error.h"
#include "core/model/limits.h"

namespace kiln {
namespace {

char peek(std::string_view& rest)
{
    const auto next = rest.find_first_not_of(" \t\r\n");
    if (next == std::string_view::npos)
        refuseDamagedHeader();
    rest.remove_prefix(next);
    return rest.front();
}

PythonLiteral takeText(std::string_view& rest)
{
    PythonLiteral literal{PythonLiteral::Kind::Text};
    for (std::size_t i = 1; i < rest.size(); ++i) {
        if (rest[i] == rest.front()) {
            rest.remove_prefix(i + 1);
            return literal;
        }
        if (rest[i] == '\\' && i + 1 < rest.size())
            ++i;
        literal.text += rest[i];
    }
    refuseDamagedHeader();
}

PythonLiteral take(std::string_view& rest, int depth)
{
    const char first = peek(rest);
    if (rest.starts_with("u'")) // Python 2
        rest.remove_prefix(1);
    if (rest.front() == '\'' || rest.front() == '"')
        return takeText(rest);
    const auto bracket = std::string_view("([{").find(first);
    if (bracket == std::string_view::npos) {
        PythonLiteral word{PythonLiteral::Kind::Word, std::string(rest.substr(0, rest.find_first_of(" \t\r\n,:)]}")))};
        if (word.text.empty())
            refuseDamagedHeader();
        rest.remove_prefix(word.text.size());
        return word;
    }
    if (depth > limits::nesting)
        refuse("Its header is nested more than {} deep.", limits::nesting);
    PythonLiteral group{
        std::array{PythonLiteral::Kind::Tuple, PythonLiteral::Kind::List, PythonLiteral::Kind::Dict}.at(bracket)};
    const char close = ")]}"[bracket];
    rest.remove_prefix(1);
    while (peek(rest) != close) {
        group.items.push_back(take(rest, depth + 1));
        const bool isKey = group.kind == PythonLiteral::Kind::Dict && group.items.size() % 2 == 1;
        if (peek(rest) == (isKey ? ':' : ','))
            rest.remove_prefix(1);
        else if (isKey || rest.front() != close)
            refuseDamagedHeader();
    }
    rest.remove_prefix(1);
    return group;
}

} // namespace

PythonLiteral parsePythonLiteral(std::string_view text)
{
    return take(text, 0);
}

void refuseDamagedHeader()
{
    refuse("Its header is damaged.");
}

} // namespace kiln
