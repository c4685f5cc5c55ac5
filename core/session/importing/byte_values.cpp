#include "core/session/importing/byte_values.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "core/session/planning/elements.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace kiln {
namespace {

/// Whether the two agree wherever any member of any union has a number.
bool sameBits(const Type& type, const std::byte* a, const std::byte* b)
{
    if (type.kind == Type::Kind::Array) {
        const Type& item = type.members.front().type;
        for (std::size_t i = 0; i < type.length(); ++i) {
            if (!sameBits(item, a + i * item.size, b + i * item.size))
                return false;
        }
        return true;
    }
    if (type.isAggregate())
        return std::ranges::all_of(
            type.members, [&](const Member& one) { return sameBits(one.type, a + one.offset, b + one.offset); });
    return std::ranges::all_of(type.components, [&](const Component& one) {
        return std::memcmp(a + one.offset, b + one.offset, scalarSize(one.scalar)) == 0;
    });
}

bool readsBack(const Value& value, const Type& type, const std::byte* bytes)
{
    Bytes again(type.size);
    return attempt([&] { storeSlots(planElement(value, type, {}), {}, again.data()); }).ok()
        && sameBits(type, bytes, again.data());
}

Value nearestValue(const Type& type, const std::byte* bytes);

Value scalarValue(Scalar scalar, const std::byte* bytes)
{
    const std::string text = formatScalar(scalar, bytes);
    if (text == "nan" && std::signbit(loadScalar(scalar, bytes).real()))
        return {"-nan"};
    return {text == "-0" ? "-0.0" : text}; // an integer has no sign of zero
}

void addMemberFields(const Member& member, const std::byte* bytes, Value::Fields& fields)
{
    Value value = nearestValue(member.type, bytes + member.offset);
    if (member.name.empty())
        std::ranges::copy(*value.fields(), std::back_inserter(fields));
    else
        fields.push_back({member.name, std::move(value)});
}

/// Which member is meant cannot be told, so it is the first that keeps every bit, or else the first largest.
Value unionValue(const Type& type, const std::byte* bytes)
{
    Value largest{Value::Fields{}};
    std::size_t size = 0;
    for (const Member& member : type.members) {
        Value::Fields fields;
        addMemberFields(member, bytes, fields);
        Value value{std::move(fields)};
        if (readsBack(value, type, bytes))
            return value;
        if (member.type.size > size) {
            size = member.type.size;
            largest = std::move(value);
        }
    }
    return largest;
}

Value nearestValue(const Type& type, const std::byte* bytes)
{
    if (type.kind == Type::Kind::Union)
        return unionValue(type, bytes);
    if (type.kind == Type::Kind::Struct) {
        Value::Fields fields;
        for (const Member& member : type.members) {
            if (!member.type.isOpaque())
                addMemberFields(member, bytes, fields);
        }
        return {std::move(fields)};
    }
    Value::List items;
    if (type.kind == Type::Kind::Array) {
        const Type& item = type.members.front().type;
        for (std::size_t i = 0; i < type.length(); ++i)
            items.push_back(nearestValue(item, bytes + i * item.size));
        return {std::move(items)};
    }
    for (const Component& component : type.components)
        items.push_back(scalarValue(component.scalar, bytes + component.offset));
    return items.size() == 1 ? items.front() : Value{std::move(items)};
}

/// An unsigned type of this size, to carry bytes whose type is unknown.
Type carrierType(const Parameter& parameter, std::size_t size)
{
    if (!std::has_single_bit(size) || size > 128)
        refuse("Kiln cannot lay out the type of {}, and without that it can pass 1, 2, 4, … or 128 bytes, not {}.",
               parameter.name, size);
    constexpr std::array scalars{Scalar::UChar, Scalar::UShort, Scalar::UInt};
    return size < 8 ? vectorType(scalars.at(size / 2)) : vectorType(Scalar::ULong, size / 8);
}

} // namespace

std::optional<Value> exactValue(const Type& type, const std::byte* bytes)
{
    Value value = nearestValue(type, bytes);
    return readsBack(value, type, bytes) ? std::optional(std::move(value)) : std::nullopt;
}

Value valueArgument(const Parameter& parameter, const Bytes& bytes, const std::function<void(std::string)>& warn)
{
    if (parameter.type.size != 0 && parameter.type.size != bytes.size())
        refuse("{} is a {} of {}, and its argument has {}.", parameter.name, parameter.spelling,
               plural(parameter.type.size, "byte"), bytes.size());
    const Type type = parameter.type.isOpaque() ? carrierType(parameter, bytes.size()) : parameter.type;
    Value value = nearestValue(type, bytes.data());
    if (!readsBack(value, type, bytes.data()))
        warn(fmt::format("A workspace cannot write every bit of the argument {}, such as a NaN's payload.",
                         parameter.name));
    if (parameter.kind == Parameter::Kind::Value && !parameter.type.isOpaque())
        return value;
    Value typed = objectValue({{"type", type.name}});
    std::get<Value::Fields>(typed.content).push_back({"value", std::move(value)});
    return typed;
}

Value localArgument(const Parameter& parameter, std::uint64_t bytes)
{
    const std::size_t size = parameter.isLocal() ? parameter.type.size : 0;
    if (size == 0 || bytes % size != 0)
        return objectValue({{"local_bytes", std::to_string(bytes)}});
    return objectValue({{"local", std::to_string(bytes / size)}});
}

Value objectValue(std::initializer_list<std::pair<const char*, std::string>> fields)
{
    Value::Fields all;
    for (const auto& [name, word] : fields)
        all.push_back({name, Value{word}});
    return {std::move(all)};
}

} // namespace kiln
