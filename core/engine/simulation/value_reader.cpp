#include "core/engine/simulation/value_reader.h"

#include "core/engine/simulation/oclgrind_log.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <cstring>

namespace kiln {
namespace {

using ValueForm = plugin_api::ValueType::Form;

constexpr std::size_t mostParts = 64, mostValues = 512, longestSummary = 80;

} // namespace

Bytes ValueReader::bytesOf(const Stored& value) const
{
    Bytes bytes(value.type->size);
    if (!m_plugin.read(value.space, value.address, bytes))
        refuse("It lies outside all memory.");
    return bytes;
}

Number ValueReader::number(const Stored& value) const
{
    if (value.type->form != ValueForm::Number)
        refuse("A {} is no number.", value.type->name);
    return loadScalar(value.type->scalar, bytesOf(value).data());
}

std::uint64_t ValueReader::targetOf(const Stored& pointer) const
{
    std::uint64_t target = 0;
    std::memcpy(&target, bytesOf(pointer).data(), sizeof(target));
    return target;
}

Stored ValueReader::element(const Stored& value, std::int64_t index) const
{
    const plugin_api::ValueType& type = *value.type;
    if (type.form != ValueForm::Pointer && type.form != ValueForm::Array && type.form != ValueForm::Vector)
        refuse("A {} has no elements.", type.name);
    const std::uint64_t offset = static_cast<std::uint64_t>(index) * type.parts.front().size;
    if (type.form == ValueForm::Pointer)
        return {&type.parts.front(), type.space, targetOf(value) + offset};
    if (static_cast<std::uint64_t>(index) >= type.length)
        refuse("The index {} is outside its {}.", index, plural(type.length, "element"));
    return {&type.parts.front(), value.space, value.address + offset};
}

Stored ValueReader::member(const Stored& value, std::string_view name) const
{
    const plugin_api::ValueType& type = *value.type;
    for (std::uint64_t lane = 0; type.form == ValueForm::Vector && lane < type.length; ++lane) {
        if (name == laneName(lane, type.length) || lowerCase(name) == fmt::format("s{:x}", lane))
            return element(value, static_cast<std::int64_t>(lane));
    }
    for (const plugin_api::ValueType& field :
         type.form == ValueForm::Record ? std::span(type.parts) : std::span<const plugin_api::ValueType>()) {
        Stored found{&field, value.space, value.address + field.offset};
        if (field.field == name || (field.field.empty() && attempt([&] { found = member(found, name); }).ok()))
            return found;
    }
    refuse("A {} has no {}.", type.name, inQuotes(name));
}

std::string ValueReader::pointerText(const Stored& pointer) const
{
    const std::uint64_t target = targetOf(pointer);
    const AddressSpace space = pointer.type->space;
    const auto size = static_cast<std::int64_t>(std::max<std::uint64_t>(pointer.type->parts.front().size, 1));
    std::string text = target == 0 ? "null" : fmt::format("{} memory", spaceName(space));
    for (const plugin_api::Variable& memory : m_memories) {
        const auto offset = static_cast<std::int64_t>(target - memory.address);
        if (memory.space != space || splitAddress(space, target).first != splitAddress(space, memory.address).first)
            continue;
        text = fmt::format("&{}[{}]", memory.name, offset / size);
        if (static_cast<std::uint64_t>(offset) < memory.type.size)
            break;
    }
    return text;
}

DebugValue ValueReader::show(std::string name, const Stored& value) const
{
    std::size_t budget = mostValues;
    return show(std::move(name), value, budget);
}

DebugValue ValueReader::show(std::string name, const Stored& value, std::size_t& budget) const
{
    const plugin_api::ValueType& type = *value.type;
    DebugValue shown{std::move(name), type.name};
    budget -= budget > 0 ? 1 : 0;
    const Outcome outcome = attempt([&] {
        if (type.form == ValueForm::Number)
            shown.text = formatScalar(type.scalar, bytesOf(value).data());
        if (type.form == ValueForm::Pointer) {
            shown.text = pointerText(value);
            if (DebugValue target = show("[0]", element(value, 0), budget); !target.isError && !target.text.empty())
                shown.parts.push_back(std::move(target));
        }
    });
    if (!outcome.ok())
        return {shown.name, shown.type, outcome.message, {}, true};
    if (type.form != ValueForm::Record && type.form != ValueForm::Array && type.form != ValueForm::Vector)
        return shown;

    const bool isRecord = type.form == ValueForm::Record;
    const std::uint64_t count = isRecord ? type.parts.size() : type.length;
    std::uint64_t summarised = 0;
    for (std::uint64_t i = 0; i < count && i < mostParts && budget > 0; ++i) {
        const DebugValue& part = shown.parts.emplace_back(
            isRecord
                ? show(type.parts[i].field, {&type.parts[i], value.space, value.address + type.parts[i].offset}, budget)
                : show(type.form == ValueForm::Vector ? laneName(i, count) : fmt::format("[{}]", i),
                       element(value, static_cast<std::int64_t>(i)), budget));
        if (part.isError)
            return {shown.name, shown.type, part.text, {}, true};
        if (shown.text.size() < longestSummary)
            shown.text +=
                fmt::format("{}{}{}", summarised++ > 0 ? ", " : "", isRecord ? part.name + ": " : "", part.text);
    }
    shown.text += summarised < count ? ", …" : "";
    shown.text = type.form == ValueForm::Vector ? "(" + shown.text + ")" : "{" + shown.text + "}";
    return shown;
}

} // namespace kiln
