#include "core/formats/device_export.h"

#include "core/formats/device_json.h"
#include "core/formats/files.h"
#include "core/formats/json_tree.h"
#include "core/model/device_digest.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <nlohmann/json.hpp>

namespace kiln {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string escaped(std::string_view text)
{
    std::string result;
    for (const char letter : text) {
        if (std::string_view("\\`*_[]<>|&~#").find(letter) != std::string_view::npos)
            result += '\\';
        result += letter == '\n' || letter == '\r' ? ' ' : letter;
    }
    return result;
}

std::string deviceTitle(const DeviceInfo& device)
{
    return fmt::format("{} ({})", device.name, device.id);
}

std::string markdownOf(const std::vector<Property>& properties)
{
    std::string text, group;
    for (const Property& property : grouped(properties)) {
        if (group != property.group)
            text += fmt::format("\n### {}\n\n| property | value | name |\n| --- | --- | --- |\n",
                                escaped(group = property.group));
        text +=
            fmt::format("| {} | {} | {} |\n", escaped(property.label), escaped(property.text), escaped(property.name));
    }
    return text;
}

std::string devicesAsMarkdown(const std::vector<PlatformInfo>& platforms)
{
    std::string text;
    for (const PlatformInfo& platform : platforms) {
        text += fmt::format("{}# {}\n", text.empty() ? "" : "\n", escaped(platform.name));
        for (const DeviceInfo& device : platform.devices) {
            text += fmt::format("\n## {}\n\n", escaped(deviceTitle(device)));
            for (const KeyFact& fact : keyFactsOf(device))
                text += fmt::format("- {}: {}\n", fact.label, escaped(fact.text));
            text += markdownOf(device.properties.all());
        }
        text += "\n## The platform\n" + markdownOf(platform.properties);
    }
    return text;
}

std::string textOf(const std::vector<Property>& properties)
{
    constexpr std::size_t longestLine = 60;
    std::string text, group;
    for (const Property& property : grouped(properties)) {
        if (group != property.group)
            text += fmt::format("  {}\n", group = property.group);
        const bool isTall = !property.items.empty() && property.text.size() > longestLine;
        const std::vector<std::string> lines = isTall ? property.items : std::vector{property.text};
        for (const std::string& line : lines)
            text += fmt::format("    {:<54} {}\n", &line == lines.data() ? property.name : "", line);
    }
    return text + "\n";
}

} // namespace

std::string devicesAsText(const std::vector<PlatformInfo>& platforms)
{
    std::string text;
    for (const PlatformInfo& platform : platforms) {
        text += fmt::format("Platform {}\n{}", platform.name, textOf(platform.properties));
        for (const DeviceInfo& device : platform.devices)
            text += fmt::format("Device {}\n{}", deviceTitle(device), textOf(device.properties.all()));
    }
    return text;
}

void checkDeviceExportName(const std::filesystem::path& path)
{
    if (!contains(std::array{".json", ".md", ".txt"}, extensionOf(path)))
        refuse("An export's name ends in .json, .md or .txt, and {} does not.", inQuotes(path.filename().string()));
}

void saveDeviceExport(const std::filesystem::path& path, const std::vector<PlatformInfo>& platforms)
{
    checkDeviceExportName(path);
    if (extensionOf(path) == ".json")
        writeText(path, {OrderedJson{{"platforms", platformsToJson(platforms)}}.dump(
                             1, ' ', false, OrderedJson::error_handler_t::replace)
                         + "\n"});
    else
        writeText(path, {extensionOf(path) == ".md" ? devicesAsMarkdown(platforms) : devicesAsText(platforms)});
}

std::vector<PlatformInfo> loadDeviceExport(const std::filesystem::path& path)
{
    const std::string text = readText(path, limits::workspaceBytes).text;
    std::vector<PlatformInfo> platforms;
    const Outcome outcome = attempt([&] {
        if (extensionOf(path) == ".md" || text.starts_with("Platform "))
            refuse("Only a JSON export can be opened. Ask for one.");
        const JsonNode root = parseJson(text); // for its messages, and its limit on nesting
        if (const JsonNode* list = root.find("platforms"); !list || list->kind != JsonNode::Kind::List)
            refuse("It has no list of \"platforms\", as an export or the output of kiln-cli devices --json has.");
        platforms = platformsFromJson(OrderedJson::parse(text).at("platforms"));
        if (std::ranges::all_of(platforms, [](const PlatformInfo& platform) { return platform.devices.empty(); }))
            refuse("It lists no device.");
    });
    if (!outcome.ok())
        refuse("{}: {}", path.filename().string(), outcome.text());
    return platforms;
}

} // namespace kiln
