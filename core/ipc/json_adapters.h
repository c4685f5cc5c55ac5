#pragma once

#include "core/model/expression.h"
#include "core/model/types.h"

#include <nlohmann/json.hpp>

#include <cstring>
#include <optional>
#include <variant>

// Teaches nlohmann/json the vocabulary types that messages are made of.

// NOLINTBEGIN(readability-identifier-naming): the library fixes these names
namespace nlohmann {

template<typename T>
struct adl_serializer<std::optional<T>>
{
    static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<T>& value)
    {
        value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
    }
};

template<typename T>
struct adl_serializer<std::shared_ptr<T>>
{
    static void to_json(json& out, const std::shared_ptr<T>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::shared_ptr<T>& value)
    {
        value = in.is_null() ? nullptr : std::make_shared<T>(in.get<T>());
    }
};

/// [index, value], or [index] for an alternative with no fields.
template<typename... Types>
struct adl_serializer<std::variant<Types...>>
{
    static void to_json(json& out, const std::variant<Types...>& value)
    {
        out = json::array({value.index()});
        std::visit(
            [&]<typename T>(const T& held) {
                if constexpr (!std::is_empty_v<T>)
                    out.push_back(json(held));
            },
            value);
    }

    static void from_json(const json& in, std::variant<Types...>& value)
    {
        const auto wanted = in.at(0).get<std::size_t>();
        std::size_t index = 0;
        if (!((index++ == wanted && (read(in, value.template emplace<Types>()), true)) || ...))
            throw std::out_of_range("unknown alternative");
    }

    template<typename T>
    static void read(const json& in, T& held)
    {
        if constexpr (!std::is_empty_v<T>)
            in.at(1).get_to(held);
    }
};

template<>
struct adl_serializer<kiln::Bytes>
{
    static void to_json(json& out, const kiln::Bytes& bytes)
    {
        const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
        out = json::binary({data, data + bytes.size()});
    }
    static void from_json(const json& in, kiln::Bytes& bytes)
    {
        const auto data = std::as_bytes(std::span(in.get_binary()));
        bytes.assign(data.begin(), data.end());
    }
};

/// A double, or an integer's high and low halves.
template<>
struct adl_serializer<kiln::Number>
{
    static void to_json(json& out, const kiln::Number& number)
    {
        const kiln::Int128 integer = number.integer();
        out = number.isInteger()
                ? json::array({static_cast<std::int64_t>(integer >> 64), static_cast<std::uint64_t>(integer)})
                : json(number.real());
    }
    static void from_json(const json& in, kiln::Number& number)
    {
        number = in.is_array()
                   ? kiln::Number(kiln::Int128{in.at(0).get<std::int64_t>()} << 64 | in.at(1).get<std::uint64_t>())
                   : kiln::Number(in.get<double>());
    }
};

} // namespace nlohmann
// NOLINTEND(readability-identifier-naming)
