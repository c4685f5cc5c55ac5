#include "core/opencl/table.h"

#include "core/model/text.h"

#include <cstring>

namespace kiln::cl {
namespace {

using Kind = Format::Kind;
using Raw = std::span<const std::byte>;

/// Integers of any width, as the driver gave them.
std::uint64_t toNumber(Raw raw)
{
    std::uint64_t number = 0;
    std::ranges::copy(raw.first(std::min(raw.size(), sizeof(number))), reinterpret_cast<std::byte*>(&number));
    return number;
}

std::string toText(Raw raw)
{
    const std::string_view all(reinterpret_cast<const char*>(raw.data()), raw.size());
    return std::string(all.substr(0, all.find('\0')));
}

std::vector<Raw> itemsOf(Raw raw, std::size_t width)
{
    std::vector<Raw> items;
    for (; raw.size() >= width; raw = raw.subspan(width))
        items.push_back(raw.first(width));
    return items;
}

Shape numbersOf(Raw raw, std::size_t width)
{
    Shape numbers;
    std::ranges::transform(itemsOf(raw, width), std::back_inserter(numbers), toNumber);
    return numbers;
}

std::string joined(const auto& parts, std::string_view separator)
{
    return fmt::format("{}", fmt::join(parts, separator));
}

std::string versionText(std::uint64_t packed)
{
    return fmt::format("{}.{}.{}", packed >> 22, packed >> 12 & 0x3ff, packed & 0xfff);
}

/// CL_FP_ROUND_TO_ZERO gives "round to zero": the prefix that its kind shares and any vendor suffix are dropped.
std::string inWords(std::string_view name, std::span<const NamedValue> kind)
{
    std::size_t common = name.rfind('_') + 1;
    for (const NamedValue& other : kind) {
        while (other.name != "CL_NONE" && common > 0
               && (name[common - 1] != '_' || !other.name.starts_with(name.substr(0, common))))
            --common;
    }
    std::vector<std::string> parts = split(lowerCase(name.substr(kind.size() > 1 ? common : 3)), '_');
    if (parts.size() > 1 && contains(std::array{"khr", "ext", "intel", "arm"}, parts.back()))
        parts.pop_back();
    return joined(parts, " ");
}

void setNames(Property& property, const Format& format, const Shape& values)
{
    std::vector<std::string> names, phrases;
    for (const std::uint64_t value : values) {
        const auto named = std::ranges::find(format.names, value, &NamedValue::value);
        const bool isKnown = named != format.names.end();
        names.push_back(isKnown ? std::string(named->name) : fmt::format("{:#x}", value));
        phrases.push_back(isKnown ? inWords(named->name, format.names) : names.back());
    }
    property.data = joined(names, " | ");
    property.text = phrases.empty() ? "none" : joined(phrases, ", ");
    if (format.kind != Kind::Choice)
        property.items = std::move(names);
}

/// In the order of their names, and then those that have none.
Shape setBits(std::uint64_t number, std::span<const NamedValue> names)
{
    Shape values;
    for (const NamedValue& named : names) {
        if ((number & named.value) != 0)
            values.push_back(named.value);
        number &= ~named.value;
    }
    if (number != 0)
        values.push_back(number);
    return values;
}

void setVersioned(Property& property, Raw raw)
{
    std::vector<std::string> exact;
    for (const Raw item : itemsOf(raw, sizeof(cl_name_version))) {
        const std::uint64_t packed = toNumber(item.first(sizeof(cl_version)));
        const std::string name = toText(item.subspan(sizeof(cl_version)));
        exact.push_back(fmt::format("{}:{:#x}", name, packed));
        property.items.push_back(name + " " + versionText(packed));
    }
    property.data = joined(exact, " ");
    property.text = exact.empty() ? "none" : joined(property.items, ", ");
}

void setQueueFamilies(Property& property, Raw raw)
{
    using Family = cl_queue_family_properties_intel;
    for (const Raw item : itemsOf(raw, sizeof(Family))) {
        const Shape masks = numbersOf(item.first(offsetof(Family, count)), sizeof(cl_bitfield));
        property.items.push_back(fmt::format(
            "{}: {}, properties {:#x}, capabilities {:#x}", toText(item.subspan(offsetof(Family, name))),
            plural(toNumber(item.subspan(offsetof(Family, count), sizeof(cl_uint))), "queue"), masks[0], masks[1]));
    }
    property.data = property.text = joined(property.items, "; ");
}

std::string uuidText(Raw raw)
{
    const Shape dashes = raw.size() == CL_UUID_SIZE_KHR ? Shape{4, 6, 8, 10} : Shape{2};
    std::string result;
    for (std::size_t i = 0; i < raw.size(); ++i)
        result += fmt::format("{}{:02x}", contains(dashes, i) ? "-" : "", std::to_integer<int>(raw[i]));
    return result;
}

std::string pciText(Raw raw, bool isAmd)
{
    // AMD's has its bus, device and function in its last three bytes, and no domain.
    Shape parts =
        isAmd ? numbersOf(raw.last(std::min<std::size_t>(raw.size(), 4)), 1) : numbersOf(raw, sizeof(cl_uint));
    parts.resize(4);
    return fmt::format("PCI-E, {:04x}:{:02x}:{:02x}.{}", isAmd ? 0 : parts[0], parts[1], parts[2], parts[3]);
}

void interpret(Property& property, const Format& format, Raw raw)
{
    const std::uint64_t number = toNumber(raw);
    const auto set = [&](Property::Data data, std::string text) {
        property.data = std::move(data);
        property.text = text.empty() ? "none" : std::move(text);
    };
    switch (format.kind) {
    case Kind::Text: return set(toText(raw), joined(split(toText(raw), ' '), " "));
    case Kind::Words:
        property.items = split(replaced(toText(raw), ";", " "), ' ');
        return set(toText(raw), joined(property.items, ", "));
    case Kind::Flag: return set(number != 0, number != 0 ? "yes" : "no");
    case Kind::Count: return set(number, std::string(trimmed(fmt::format("{} {}", formatCount(number), format.unit))));
    case Kind::Bytes: return set(number, formatBytes(number));
    case Kind::Hex: return set(number, fmt::format("{:#x}", number));
    case Kind::Version: return set(number, versionText(number));
    case Kind::Versioned: return setVersioned(property, raw);
    case Kind::Extent: return set(numbersOf(raw, format.width), formatShape(numbersOf(raw, format.width)));
    case Kind::Numbers: return set(numbersOf(raw, format.width), joined(numbersOf(raw, format.width), ", "));
    case Kind::Choice: return setNames(property, format, {number});
    case Kind::Choices: return setNames(property, format, numbersOf(raw, format.width));
    case Kind::Bits: return setNames(property, format, setBits(number & ~format.undefinedBits, format.names));
    case Kind::Uuid: return set(uuidText(raw), uuidText(raw));
    case Kind::PciAddress:
    case Kind::AmdTopology: {
        const std::string address = pciText(raw, format.kind == Kind::AmdTopology);
        return set(address, address);
    }
    case Kind::QueueFamilies: return setQueueFamilies(property, raw);
    }
}

bool applies(const Need& need, const Capabilities& capabilities)
{
    return capabilities.version >= need.since && capabilities.version < need.before
        && std::ranges::all_of(split(need.all, ' '),
                               [&](const auto& name) { return contains(capabilities.names, name); });
}

} // namespace

void readProperties(const PropertyGroup& group, const Capabilities& capabilities, const Query& query,
                    std::vector<Property>& properties)
{
    for (const PropertyRow& row : group.rows) {
        if (!applies(row.need, capabilities) || findNamed(properties, row.name))
            continue;
        Property property{.name = std::string(row.name),
                          .group = std::string(group.title),
                          .label = std::string(row.label),
                          .meaning = std::string(row.meaning)};
        if (const Outcome outcome = attempt([&] { interpret(property, row.format, query(row.query)); }); !outcome.ok())
            property.text = outcome.message;
        properties.push_back(std::move(property));
    }
}

} // namespace kiln::cl
