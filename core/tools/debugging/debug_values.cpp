#include "core/tools/debugging/debug_values.h"

#include "core/model/text.h"

#include <cstring>

namespace kiln {
namespace {

constexpr std::size_t mostParts = 64, mostValues = 512, longestSummary = 80;

DebugValue withinBudget(std::string name, const Type& type, std::span<const std::byte> bytes, std::size_t& budget)
{
    DebugValue shown{std::move(name), type.name};
    budget -= budget > 0 ? 1 : 0;
    if (!type.isAggregate() && (type.isOpaque() || bytes.size() < type.size)) {
        shown.text = "…";
        return shown;
    }
    if (!type.isAggregate() && type.components.size() == 1) {
        shown.text = formatScalar(type.components[0].scalar, bytes.data());
        for (const Enumerator& enumerator : type.enumerators)
            shown.text = std::memcmp(&enumerator.value, bytes.data(), type.size) == 0 ? enumerator.name : shown.text;
        return shown;
    }
    const bool isVector = !type.isAggregate(), isArray = type.kind == Type::Kind::Array;
    const std::size_t count = isVector ? type.components.size() : isArray ? type.length() : type.members.size();
    std::size_t summarised = 0;
    for (std::size_t i = 0; i < std::min(count, mostParts) && budget > 0; ++i) {
        const Member member =
            isVector ? Member{type.components[i].name, type.components[i].offset, vectorType(type.components[i].scalar)}
            : isArray ? Member{indexPlace(i), i * type.members[0].type.size, type.members[0].type}
                      : type.members[i];
        if (member.offset >= bytes.size())
            break;
        const DebugValue& part =
            shown.parts.emplace_back(withinBudget(member.name, member.type, bytes.subspan(member.offset), budget));
        if (shown.text.size() < longestSummary)
            shown.text += fmt::format("{}{}{}", summarised++ > 0 ? ", " : "",
                                      isVector || isArray || part.name.empty() ? "" : part.name + ": ", part.text);
    }
    shown.text += summarised < count ? ", …" : "";
    shown.text = isVector ? "(" + shown.text + ")" : "{" + shown.text + "}";
    return shown;
}

} // namespace

DebugValue debugValueOf(std::string name, const Type& type, std::span<const std::byte> bytes)
{
    std::size_t budget = mostValues;
    return withinBudget(std::move(name), type, bytes, budget);
}

std::string elementName(const Region& region, std::uint64_t index)
{
    std::string indices;
    for (std::size_t axis = region.rows.size(); axis-- > 0; index /= region.rows[axis])
        indices.insert(0, indexPlace(index % region.rows[axis]));
    return region.name + indexPlace(index) + indices;
}

DebugValue MirrorReader::show(const TracedValue& value, std::string_view absence) const
{
    if (!value.error.empty() || (value.flag && mirror[*value.flag] == std::byte{0}))
        return {value.name, value.type.name, value.error.empty() ? std::string(absence) : value.error, {}, true};
    const std::span<const std::byte> bytes = mirror.subspan(value.slot, value.bytes);
    if (value.pointeeBytes == 0)
        return debugValueOf(value.name, value.type, bytes);
    std::array<std::int64_t, 2> place{};
    std::memcpy(place.data(), bytes.data(), sizeof place);
    const auto [number, offset] = place;
    if (number < 0 || number >= std::ssize(regions))
        return {value.name, value.type.name, number == UINT32_MAX && offset == 0 ? "null" : "a pointer"};
    const Region& region = regions[number];
    const auto size = static_cast<std::int64_t>(value.pointeeBytes);
    const bool isWhole = !region.parameter && region.bytes == value.pointeeBytes && offset == 0;
    return {value.name, value.type.name,
            isWhole              ? "&" + region.name
            : offset % size == 0 ? fmt::format("&{}[{}]", region.name, offset / size)
                                 : fmt::format("{} + {} bytes", region.name, offset)};
}

DebugFrame MirrorReader::frameAt(const TraceSite& site) const
{
    std::vector<const TracedValue*> visible;
    for (const TracedValue& variable : layout.variables) {
        if (variable.firstToken < site.token && site.token < variable.endToken)
            visible.push_back(&variable);
    }
    std::ranges::stable_sort(visible, {}, &TracedValue::firstToken);
    DebugFrame frame{site.function, site.file, site.line, {}, site.functionLine};
    for (const TracedValue* variable : visible) {
        std::erase_if(frame.variables, [&](const DebugValue& outer) { return outer.name == variable->name; });
        frame.variables.push_back(show(*variable, "not set"));
    }
    return frame;
}

std::vector<DebugValue> MirrorReader::watchesAt(const TraceSite& site) const
{
    std::vector<DebugValue> values;
    values.reserve(site.watches.size());
    for (const std::uint32_t number : site.watches)
        values.push_back(show(layout.watches[number], "It lies outside its memory."));
    return values;
}

} // namespace kiln
