#pragma once

#include "core/model/expression.h"
#include "core/model/types.h"

#include <nlohmann/json.hpp>

#include <cstring>
#include <optional>
#include <variant>

// Teaches nlohmann/json the vocabulary types that messages are made of.

// NOLINTBEGIN(readability-identifier-naming): the library fixes these names
namespace kiln {

template<typename T, typename = void>
struct CborAdapter : nlohmann::adl_serializer<T>
{};

/// A tree of a message's fields. It is a type of its own so that no other JSON gets these adapters.
using Cbor = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, double,
                                  std::allocator, CborAdapter>;

/// The library would cast a double, which is undefined for one that does not fit.
template<typename T>
struct CborAdapter<T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>> : nlohmann::adl_serializer<T>
{
    static void from_json(const Cbor& in, T& value)
    {
        if (in.is_number_float())
            throw std::out_of_range("a fraction stands for an integer");
        nlohmann::adl_serializer<T>::from_json(in, value);
    }
};

template<typename T>
struct CborAdapter<std::optional<T>>
{
    static void to_json(Cbor& out, const std::optional<T>& value) { out = value ? Cbor(*value) : Cbor(); }
    static void from_json(const Cbor& in, std::optional<T>& value)
    {
        value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
    }
};

template<typename T>
struct CborAdapter<std::shared_ptr<T>>
{
    static void to_json(Cbor& out, const std::shared_ptr<T>& value) { out = value ? Cbor(*value) : Cbor(); }
    static void from_json(const Cbor& in, std::shared_ptr<T>& value)
    {
        value = in.is_null() ? nullptr : std::make_shared<T>(in.get<T>());
    }
};

/// [index, value], or [index] for an alternative with no fields.
template<typename... Types>
struct CborAdapter<std::variant<Types...>>
{
    static void to_json(Cbor& out, const std::variant<Types...>& value)
    {
        out = Cbor::array({value.index()});
        std::visit(
            [&]<typename T>(const T& held) {
                if constexpr (!std::is_empty_v<T>)
                    out.push_back(Cbor(held));
            },
            value);
    }

    static void from_json(const Cbor& in, std::variant<Types...>& value)
    {
        const auto wanted = in.at(0).get<std::size_t>();
        std::size_t index = 0;
        if (!((index++ == wanted && (read(in, value.template emplace<Types>()), true)) || ...))
            throw std::out_of_range("unknown alternative");
    }

    template<typename T>
    static void read(const Cbor& in, T& held)
    {
        if constexpr (!std::is_empty_v<T>)
            in.at(1).get_to(held);
    }
};

template<>
struct CborAdapter<Bytes>
{
    static void to_json(Cbor& out, const Bytes& bytes)
    {
        const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
        out = Cbor::binary({data, data + bytes.size()});
    }
    static void from_json(const Cbor& in, Bytes& bytes)
    {
        const auto data = std::as_bytes(std::span(in.get_binary()));
        bytes.assign(data.begin(), data.end());
    }
};

/// A double, or an integer's high and low halves.
template<>
struct CborAdapter<Number>
{
    static void to_json(Cbor& out, const Number& number)
    {
        const Int128 integer = number.integer();
        out = number.isInteger()
                ? Cbor::array({static_cast<std::int64_t>(integer >> 64), static_cast<std::uint64_t>(integer)})
                : Cbor(number.real());
    }
    static void from_json(const Cbor& in, Number& number)
    {
        number = in.is_array() ? Number(Int128{in.at(0).get<std::int64_t>()} << 64 | in.at(1).get<std::uint64_t>())
                               : Number(in.get<double>());
    }
};

} // namespace kiln
// NOLINTEND(readability-identifier-naming)
