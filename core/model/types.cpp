#include "core/model/types.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>

namespace kiln {
namespace {

constexpr std::array<std::string_view, scalarCount> scalarNames{
    "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double", "bfloat16"};

const std::vector<Type>& builtinTypes()
{
    static const std::vector<Type> types = [] {
        std::vector<Type> all;
        for (const std::size_t lanes : {1, 2, 3, 4, 8, 16}) {
            for (std::size_t scalar = 0; scalar < scalarNames.size(); ++scalar)
                all.push_back(vectorType(static_cast<Scalar>(scalar), lanes));
        }
        return all;
    }();
    return types;
}

template<typename Narrow>
std::string formatNarrow(double value)
{
    for (int digits = 1;; ++digits) {
        const std::string text = fmt::format("{:.{}g}", value, digits);
        double rounded = 0;
        std::from_chars(text.data(), text.data() + text.size(), rounded);
        if (static_cast<Narrow>(rounded) == static_cast<Narrow>(value))
            return fmt::to_string(rounded);
    }
}

void append(std::vector<Component>& components, std::string_view name, std::size_t offset, const Type& type)
{
    for (const Component& inner : type.components)
        components.push_back({joinPlace(name, inner.name), offset + inner.offset, inner.scalar});
}

std::size_t bytesInUse(const Member& member)
{
    std::size_t bytes = 0;
    for (const Component& component : member.type.components)
        bytes += scalarSize(component.scalar);
    return bytes;
}

/// The members that the type's components are made of.
std::span<const Member> shownMembers(const Type& type)
{
    if (type.kind != Type::Kind::Union || type.members.empty())
        return type.members;
    return {&*std::ranges::max_element(type.members, {}, bytesInUse), 1};
}

} // namespace

std::string_view scalarName(Scalar scalar)
{
    return scalarNames.at(static_cast<std::size_t>(scalar));
}

std::size_t scalarSize(Scalar scalar)
{
    return visitScalar(scalar, [](auto zero) { return sizeof(zero); });
}

void storeScalar(Scalar scalar, const Number& value, std::byte* to)
{
    visitScalar(scalar, [&]<typename T>(T stored) {
        if constexpr (std::is_integral_v<T>) {
            using Limits = std::numeric_limits<T>;
            const Int128 whole = value.isInteger() ? value.integer() : value.toInteger();
            if (whole < Limits::min() || whole > Limits::max())
                refuse("{} does not fit the type {} ({} to {}).", value.text(), scalarName(scalar), +Limits::min(),
                       +Limits::max());
            stored = static_cast<T>(whole);
        } else {
            stored = static_cast<T>(value.real());
            if (std::isinf(static_cast<double>(stored)) && std::isfinite(value.real()))
                refuse("{} does not fit the type {}.", value.text(), scalarName(scalar));
        }
        std::memcpy(to, &stored, sizeof(T));
    });
}

Number loadScalar(Scalar scalar, const std::byte* from)
{
    return visitScalar(scalar, [&]<typename T>(T stored) {
        std::memcpy(&stored, from, sizeof(T));
        if constexpr (std::is_integral_v<T>)
            return Number(stored);
        else
            return Number(static_cast<double>(stored));
    });
}

std::string formatScalar(Scalar scalar, const std::byte* from)
{
    const Number value = loadScalar(scalar, from);
    if (value.isInteger() || scalar == Scalar::Double || !std::isfinite(value.real()))
        return value.text();
    return scalar == Scalar::Half     ? formatNarrow<Half>(value.real())
         : scalar == Scalar::BFloat16 ? formatNarrow<BFloat16>(value.real())
                                      : fmt::to_string(static_cast<float>(value.real()));
}

Bytes absentNumber(Scalar scalar)
{
    const std::uint64_t bits = scalar == Scalar::Half     ? 0x7eb5
                             : scalar == Scalar::BFloat16 ? 0x7fca
                             : scalar == Scalar::Float    ? 0x7fcab5e7
                                                          : 0x7ff8ab5e7ab5e700;
    const auto* first = reinterpret_cast<const std::byte*>(&bits);
    return {first, first + scalarSize(scalar)};
}

std::string laneName(std::size_t lane, std::size_t lanes)
{
    return lanes <= 4 ? std::string(1, "xyzw"[lane]) : fmt::format("s{:x}", lane);
}

Type vectorType(Scalar scalar, std::size_t lanes)
{
    const std::size_t size = scalarSize(scalar);
    if (lanes == 1)
        return {std::string(scalarName(scalar)), size, {{"", 0, scalar}}};
    Type type{fmt::format("{}{}", scalarName(scalar), lanes), size * (lanes == 3 ? 4 : lanes)};
    for (std::size_t lane = 0; lane < lanes; ++lane)
        type.components.push_back({laneName(lane, lanes), lane * size, scalar});
    return type;
}

std::size_t Type::length() const
{
    return members.front().type.size == 0 ? 0 : size / members.front().type.size;
}

// Written out, since clang 16 crashes on defaulting a recursive comparison.
bool Type::operator==(const Type& other) const
{
    return name == other.name && size == other.size && kind == other.kind && members == other.members
        && enumerators == other.enumerators && (isAggregate() || components == other.components);
}

Type aggregateType(Type::Kind kind, std::string name, std::size_t size, std::vector<Member> members)
{
    Type type{.name = std::move(name), .size = size, .kind = kind, .members = std::move(members)};
    const std::size_t times = kind == Type::Kind::Array ? type.length() : 1;
    Int128 count = 0;
    for (const Member& member : shownMembers(type))
        count += Int128{times} * member.type.components.size();
    const auto hidesBytes = [](const Member& member) { return member.type.isOpaque() && member.type.size > 0; };
    if (count > limits::components || std::ranges::any_of(type.members, hidesBytes))
        return type;
    for (const Member& member : shownMembers(type)) {
        for (std::size_t i = 0; i < times; ++i)
            append(type.components, kind == Type::Kind::Array ? indexPlace(i) : member.name,
                   member.offset + i * member.type.size, member.type);
    }
    return type;
}

bool sameLayout(const Type& first, const Type& second)
{
    return first.size == second.size
        && std::ranges::equal(first.components, second.components, [](const Component& a, const Component& b) {
               return a.offset == b.offset && a.scalar == b.scalar;
           });
}

std::optional<Type> builtinType(std::string_view name)
{
    const Type* type = findNamed(builtinTypes(), replaced(trimmed(name), "unsigned ", "u"));
    return type ? std::optional(*type) : std::nullopt;
}

std::vector<std::string> builtinTypeNames()
{
    return namesOf(builtinTypes());
}

std::string formatElement(const Type& type, const std::byte* from)
{
    constexpr std::size_t mostItems = 8;
    std::vector<std::string> parts;
    if (type.kind == Type::Kind::Array) {
        const Type& item = type.members.front().type;
        for (std::size_t i = 0; i < std::min(type.length(), mostItems); ++i)
            parts.push_back(formatElement(item, from + i * item.size));
        return fmt::format("[{}{}]", fmt::join(parts, ", "), type.length() > mostItems ? ", …" : "");
    }
    if (type.isAggregate()) {
        for (const Member& member : shownMembers(type))
            parts.push_back(member.name + (member.name.empty() ? "" : ": ")
                            + formatElement(member.type, from + member.offset));
        return fmt::format("{{{}}}", fmt::join(parts, ", "));
    }
    for (const Component& component : type.components)
        parts.push_back(formatScalar(component.scalar, from + component.offset));
    return parts.size() == 1 ? parts.front() : fmt::format("({})", fmt::join(parts, ", "));
}

std::string formatShape(const Shape& shape)
{
    return fmt::format("{}", fmt::join(shape, " × "));
}

std::uint64_t elementCount(const Shape& shape)
{
    std::int64_t count = 1;
    for (const std::uint64_t axis : shape) {
        if (__builtin_mul_overflow(count, axis, &count))
            refuse("The size {} is too large to count.", formatShape(shape));
    }
    return static_cast<std::uint64_t>(count);
}

} // namespace kiln
