#include "core/opencl/properties.h"

#include "core/model/text.h"
#include "core/model/types.h"
#include "core/opencl/property_table.h"

#include <cstring>

namespace kiln::cl {
namespace {

/// Integers of any width, as the driver gave them.
std::uint64_t toNumber(std::span<const std::byte> bytes)
{
    std::uint64_t number = 0;
    std::ranges::copy(bytes.first(std::min(bytes.size(), sizeof(number))), reinterpret_cast<std::byte*>(&number));
    return number;
}

std::string valueNames(const PropertyRow& row, std::uint64_t number)
{
    std::vector<std::string_view> names;
    for (const NamedValue& named : row.names) {
        if (row.format == Format::Bits ? (number & named.value) != 0 : number == named.value)
            names.push_back(named.name);
    }
    return fmt::format("{}", fmt::join(names, " | "));
}

std::pair<Property::Data, std::string> interpret(const PropertyRow& row, const Bytes& bytes)
{
    const std::uint64_t number = toNumber(bytes);
    switch (row.format) {
    case Format::Flag: return {number != 0, number != 0 ? "yes" : "no"};
    case Format::Count: return {number, std::string(trimmed(fmt::format("{} {}", formatCount(number), row.unit)))};
    case Format::ByteCount: return {number, formatBytes(number)};
    case Format::Counts: {
        Shape counts;
        for (std::size_t at = 0; at + sizeof(std::size_t) <= bytes.size(); at += sizeof(std::size_t))
            counts.push_back(toNumber(std::span(bytes).subspan(at, sizeof(std::size_t))));
        return {counts, formatShape(counts)};
    }
    case Format::Choice:
    case Format::Bits: return {valueNames(row, number), valueNames(row, number)};
    default: {
        std::string text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        text.resize(std::min(text.size(), text.find('\0')));
        return {text, fmt::format("{}", fmt::join(split(text, ' '), " "))};
    }
    }
}

void read(const PropertyGroup& group, const std::function<Bytes(cl_uint)>& query, std::vector<Property>& properties)
{
    for (const PropertyRow& row : group.rows) {
        Property property{std::string(row.name), std::string(group.title), std::string(row.label)};
        const Outcome outcome =
            attempt([&] { std::tie(property.data, property.text) = interpret(row, query(row.query)); });
        if (!outcome.ok())
            property.text = outcome.message;
        properties.push_back(std::move(property));
    }
}

} // namespace

std::vector<Property> deviceProperties(const Device& device)
{
    const auto extensions = split(device.info<std::string>(CL_DEVICE_EXTENSIONS), ' ');
    const auto query = [&](cl_uint name) { return device.info<Bytes>(name); };
    std::vector<Property> properties;
    for (const PropertyGroup& group : devicePropertyTable()) {
        if (device.version() >= group.sinceVersion
            && (group.extension.empty() || contains(extensions, group.extension)))
            read(group, query, properties);
    }
    return properties;
}

std::vector<Property> platformProperties(cl_platform_id platform)
{
    const auto query = [&](cl_uint name) { return info<Bytes>(clGetPlatformInfo, platform, name); };
    std::vector<Property> properties;
    read(platformPropertyTable(), query, properties);
    return properties;
}

} // namespace kiln::cl
