#pragma once

#include <nlohmann/json.hpp>

namespace kiln {

/// Throws the library's type_error for anything but an integer. Its own get() would cast a double, which is undefined
/// for one that does not fit.
template<std::integral Integer>
Integer integerIn(const nlohmann::ordered_json& value)
{
    return static_cast<Integer>(value.is_number_unsigned() ? value.get<std::uint64_t>()
                                                           : value.get_ref<const std::int64_t&>());
}

} // namespace kiln
