#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// JSON as a person wrote it: members keep their order and numbers keep their spelling, so that a file which is read
/// and written again loses no digit and shows no needless change.
struct JsonNode
{
    enum class Kind : std::uint8_t { Null, Flag, Number, String, List, Object };

    Kind kind = Kind::Null;
    std::string text; ///< of a flag, number or string
    std::vector<JsonNode> items; ///< of a list or object
    std::string key; ///< if this is an object's member
    bool oneLine = false; ///< print this object on one line; lists of plain values always are

    const JsonNode* find(std::string_view name) const;
};

/// Refuses a key that is given twice, and nesting beyond what a workspace can need.
JsonNode parseJson(std::string_view text);

/// The layout depends on the structure alone, so changing a value changes one line.
std::string printJson(const JsonNode& node);

bool isJsonNumber(std::string_view text);

} // namespace kiln
