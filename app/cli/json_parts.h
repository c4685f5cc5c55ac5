#pragma once

#include <nlohmann/json.hpp>

namespace kiln::cli {

using Json = nlohmann::ordered_json;

template<typename Items, typename Write>
Json listOf(const Items& items, Write write)
{
    Json list = Json::array();
    for (const auto& item : items)
        list.push_back(write(item));
    return list;
}

/// Null for an empty text or list, and for the line or column 0.
template<typename Value>
Json orNull(const Value& value)
{
    return value == Value() ? Json() : Json(value);
}

} // namespace kiln::cli
