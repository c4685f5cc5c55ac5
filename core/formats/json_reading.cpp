#include "core/formats/json_reading.h"

#include "core/model/text.h"

#include <array>

namespace kiln::json {
namespace {

using Kind = JsonNode::Kind;

std::string_view kindName(Kind kind)
{
    constexpr std::array<std::string_view, 6> names{"null",     "true or false",  "a number",
                                                    "a string", "a list, [ … ],", "an object, { … },"};
    return names.at(static_cast<std::size_t>(kind));
}

[[noreturn]] void wrongKind(const JsonNode& node, std::string_view wanted)
{
    const std::string_view found = kindName(node.kind);
    refuse("Here {} is needed, not {}.", wanted, found.substr(0, found.find(',')));
}

} // namespace

void require(const JsonNode& node, Kind kind)
{
    if (node.kind != kind)
        wrongKind(node, kindName(kind));
}

std::string text(const JsonNode& node)
{
    require(node, Kind::String);
    return node.text;
}

std::string word(const JsonNode& node)
{
    if (node.kind != Kind::Number && node.kind != Kind::String)
        wrongKind(node, "a number or a string");
    return node.text;
}

bool flag(const JsonNode& node)
{
    require(node, Kind::Flag);
    return node.text == "true";
}

Object::Object(const JsonNode& node, std::vector<std::string> keys)
    : m_node(node)
{
    require(node, Kind::Object);
    keys.emplace_back("note");
    for (const JsonNode& member : node.items) {
        if (!contains(keys, member.key))
            refuse("The key {} is unknown. {}", inQuotes(member.key), suggestion(member.key, keys));
    }
}

std::string Object::oneOf(const std::vector<std::string>& keys) const
{
    std::vector<std::string> present = keys;
    std::erase_if(present, [&](const std::string& key) { return !has(key); });
    if (present.empty())
        refuse("One of these keys is needed: {}.", fmt::join(keys, ", "));
    if (present.size() > 1)
        refuse("\"{}\" and \"{}\" cannot stand together.", present[0], present[1]);
    return present.front();
}

} // namespace kiln::json
