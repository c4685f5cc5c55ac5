#include "core/formats/device_json.h"

#include "core/formats/json_integers.h"
#include "core/model/error.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"

#include <nlohmann/json.hpp>

namespace kiln {
namespace {

using OrderedJson = nlohmann::ordered_json;

void putProperties(OrderedJson& object, const std::vector<Property>& properties)
{
    const Overloaded value{[](std::monostate) { return OrderedJson(); },
                           [](const auto& data) { return OrderedJson(data); }};
    OrderedJson values = OrderedJson::object(), rows = OrderedJson::array();
    for (const Property& property : properties) {
        if (property.name.starts_with("CL_"))
            values[property.name] = std::visit(value, property.data);
        rows.push_back({{"name", property.name},
                        {"group", property.group},
                        {"label", property.label},
                        {"text", property.text},
                        {"meaning", property.meaning},
                        {"items", property.items}});
    }
    object["properties"] = std::move(values);
    object["descriptions"] = std::move(rows);
}

std::string textAtKey(const OrderedJson& object, const char* key)
{
    return object.contains(key) && !object[key].is_null() ? printable(object[key].get<std::string>()) : "";
}

Property::Data dataOf(const OrderedJson& value)
{
    if (value.is_null())
        return {};
    if (value.is_boolean())
        return value.get<bool>();
    if (value.is_array()) {
        Shape numbers;
        std::ranges::transform(value, std::back_inserter(numbers), integerIn<std::uint64_t>);
        return numbers;
    }
    return value.is_number_unsigned() ? Property::Data(value.get<std::uint64_t>()) : value.get<std::string>();
}

std::vector<Property> propertiesOf(const OrderedJson& object)
{
    const OrderedJson& values = object.at("properties");
    std::vector<Property> properties;
    for (const OrderedJson& row : object.at("descriptions")) {
        const std::string name = textAtKey(row, "name"), text = textAtKey(row, "text");
        Property& property = properties.emplace_back(
            Property{name, textAtKey(row, "group"), textAtKey(row, "label"),
                     at(name, [&] { return values.contains(name) ? dataOf(values[name]) : text; }), text,
                     textAtKey(row, "meaning")});
        for (const OrderedJson& item : row.value("items", OrderedJson::array()))
            property.items.push_back(printable(item.get<std::string>()));
    }
    return properties;
}

DeviceInfo deviceOf(const OrderedJson& object, const std::string& platform)
{
    // Assigned one by one: if an initialiser throws, GCC 12 destroys the nested aggregates before it twice.
    DeviceInfo device;
    device.id = textAtKey(object, "id");
    device.name = printable(object.at("name").get<std::string>());
    device.platform = platform;
    device.properties = SharedProperties(propertiesOf(object));
    device.host = textAtKey(object, "host");
    device.vendor = device.text("CL_DEVICE_VENDOR");
    device.driverVersion = device.text("CL_DRIVER_VERSION");
    device.dialect.extensions.clear();
    for (const char* name : {"CL_DEVICE_EXTENSIONS", "CL_DEVICE_OPENCL_C_FEATURES"}) {
        for (const std::string& item : split(device.text(name), ','))
            device.dialect.extensions.emplace_back(trimmed(item).substr(0, trimmed(item).find(' ')));
    }
    for (const DeviceType type : {DeviceType::Gpu, DeviceType::Cpu, DeviceType::Accelerator, DeviceType::Simulator})
        device.type = deviceTypeName(type) == textAtKey(object, "type") ? type : device.type;
    return device;
}

} // namespace

OrderedJson platformsToJson(const std::vector<PlatformInfo>& platforms)
{
    const auto orNull = [](const std::string& text) { return text.empty() ? OrderedJson() : OrderedJson(text); };
    OrderedJson list = OrderedJson::array();
    for (const PlatformInfo& platform : platforms) {
        OrderedJson devices = OrderedJson::array();
        for (const DeviceInfo& device : platform.devices) {
            devices.push_back({{"id", device.id},
                               {"name", device.name},
                               {"type", deviceTypeName(device.type)},
                               {"host", orNull(device.host)},
                               {"parent", orNull(device.parent ? device.id.substr(0, device.id.rfind('.')) : "")}});
            putProperties(devices.back(), device.properties.all());
        }
        list.push_back({{"name", platform.name}, {"library", platform.library}});
        putProperties(list.back(), platform.properties);
        list.back()["devices"] = std::move(devices);
    }
    return list;
}

std::vector<PlatformInfo> platformsFromJson(const OrderedJson& list)
{
    std::vector<PlatformInfo> platforms;
    try {
        for (const OrderedJson& entry : list) {
            PlatformInfo platform{textAtKey(entry, "name"), textAtKey(entry, "library"), propertiesOf(entry)};
            for (const OrderedJson& device : entry.at("devices"))
                platform.devices.push_back(deviceOf(device, platform.name));
            platforms.push_back(std::move(platform));
        }
    } catch (const OrderedJson::exception& error) {
        const std::string_view why = error.what();
        refuse("Platform {} is not as Kiln exports it: {}.", platforms.size() + 1, why.substr(why.find("] ") + 2));
    }
    return platforms;
}

} // namespace kiln
