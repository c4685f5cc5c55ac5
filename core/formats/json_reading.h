#pragma once

#include "core/formats/json_tree.h"
#include "core/model/error.h"

/// Takes typed values out of a JsonNode. Each refusal names its place in the file.
namespace kiln::json {

void require(const JsonNode& node, JsonNode::Kind kind);
std::string text(const JsonNode& node);
std::string word(const JsonNode& node); ///< a string, or a number as it is spelt
bool flag(const JsonNode& node);

/// Reads each item of a list, or each member of an object.
template<typename Read>
auto each(const JsonNode& node, JsonNode::Kind kind, Read read)
{
    require(node, kind);
    std::vector<decltype(read(node))> results;
    results.reserve(node.items.size());
    for (const JsonNode& item : node.items)
        results.push_back(
            at(kind == JsonNode::Kind::List ? indexPlace(results.size()) : item.key, [&] { return read(item); }));
    return results;
}

template<typename Read>
auto listOf(Read read)
{
    return [=](const JsonNode& node) { return each(node, JsonNode::Kind::List, read); };
}

template<typename Read>
auto membersOf(Read read)
{
    return [=](const JsonNode& node) { return each(node, JsonNode::Kind::Object, read); };
}

/// An object with a fixed set of keys.
class Object
{
public:
    /// Refuses a key that is not among `keys` or "note", naming the nearest.
    Object(const JsonNode& node, std::vector<std::string> keys);

    bool has(std::string_view key) const { return m_node.find(key) != nullptr; }
    std::string note() const { return optional("note", text); }

    /// Returns the only one of these keys that is present.
    std::string oneOf(const std::vector<std::string>& keys) const;

    template<typename Read>
    auto optional(std::string_view key, Read read) const -> decltype(read(std::declval<const JsonNode&>()))
    {
        const JsonNode* member = m_node.find(key);
        if (!member)
            return {};
        return at(key, [&] { return read(*member); });
    }

    template<typename Read>
    auto required(std::string_view key, Read read) const
    {
        if (!has(key))
            refuse("The key \"{}\" is missing.", key);
        return optional(key, read);
    }

private:
    const JsonNode& m_node;
};

} // namespace kiln::json
