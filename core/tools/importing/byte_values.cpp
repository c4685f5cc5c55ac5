#include "core/tools/importing/byte_values.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "core/planning/elements.h"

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

/// The bytes do not show which member is meant, so this takes the first that keeps every bit.
Value unionValue(const Type& type, const std::byte* bytes)
{
    for (const Member& member : type.members) {
        Value::Fields fields;
        addMemberFields(member, bytes, fields);
        if (Value value{std::move(fields)}; readsBack(value, type, bytes))
            return value;
    }
    return {Value::Fields{}};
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

} // namespace

std::optional<Value> exactValue(const Type& type, const std::byte* bytes)
{
    Value value = nearestValue(type, bytes);
    return readsBack(value, type, bytes) ? std::optional(std::move(value)) : std::nullopt;
}

Value valueArgument(const Parameter& parameter, const Bytes& bytes)
{
    const Type& type = parameter.type;
    if (type.size != 0 && type.size != bytes.size())
        refuse("{} is a {} of {}, and its argument has {}.", parameter.name, parameter.spelling,
               plural(type.size, "byte"), bytes.size());
    const std::optional<Value> exact = type.isOpaque() ? std::nullopt : exactValue(type, bytes.data());
    if (exact && parameter.kind == Parameter::Kind::Value)
        return *exact;
    if (exact)
        return {Value::Fields{Field{"type", Value{type.name}}, Field{"value", *exact}}};
    Value::List raw;
    for (const std::byte byte : bytes)
        raw.push_back({std::to_string(std::to_integer<int>(byte))});
    return {Value::Fields{Field{"raw_bytes", Value{std::move(raw)}}}};
}

Value localArgument(const Parameter& parameter, std::uint64_t bytes)
{
    const std::size_t size = parameter.isLocal() ? parameter.type.size : 0;
    if (size == 0 || bytes % size != 0)
        return objectValue({{"local_bytes", std::to_string(bytes)}});
    return objectValue({{"local", std::to_string(bytes / size)}});
}

Value samplerArgument(const Sampler& sampler)
{
    return objectValue({{"normalized", sampler.normalized ? "true" : "false"},
                        {"address", samplerAddressNames().at(static_cast<std::size_t>(sampler.address))},
                        {"filter", samplerFilterNames().at(static_cast<std::size_t>(sampler.filter))}});
}

Value objectValue(std::initializer_list<std::pair<const char*, std::string>> fields)
{
    Value::Fields all;
    for (const auto& [name, word] : fields)
        all.push_back({name, Value{word}});
    return {std::move(all)};
}

} // namespace kiln
