#include "core/devices/setup.h"

#include "core/formats/files.h"
#include "core/formats/json_reading.h"
#include "core/ipc/remote.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <QStandardPaths>

#include <nlohmann/json.hpp>

namespace kiln {
namespace {

DeviceSetup parseSetup(std::string_view text)
{
    using namespace json;
    const JsonNode root = parseJson(text);
    if (const JsonNode* format = root.find("format"); format && format->text != "1")
        refuse("Its format is {}, and this Kiln reads 1. A newer Kiln may have written it.", format->text);
    const Object file(root, {"format", "hosts", "drivers", "partitions"});
    DeviceSetup setup;
    file.optional("hosts", listOf([&](const JsonNode& node) {
                      const Object host(node, {"name", "worker"});
                      setup.add(Host{host.required("name", json::text), host.optional("worker", json::text)});
                      return true;
                  }));
    file.optional("drivers", listOf([&](const JsonNode& node) {
                      const Object driver(node, {"host", "library", "environment"});
                      setup.add(AddedDriver{driver.optional("host", json::text), driver.required("library", json::text),
                                            driver.optional("environment", listOf(json::text))});
                      return true;
                  }));
    file.optional("partitions", membersOf([&](const JsonNode& node) {
                      return setup.partitions.emplace(node.key, parsePartition(json::text(node))).second;
                  }));
    return setup;
}

} // namespace

void DeviceSetup::add(Host host)
{
    ipc::checkHostName(host.name);
    Host* known = findNamed(hosts, host.name);
    (known ? *known : hosts.emplace_back()) = std::move(host);
}

void DeviceSetup::add(AddedDriver driver)
{
    if (driver.library.empty())
        refuse("A driver needs the path of its library.");
    std::ranges::for_each(driver.environment, ipc::checkVariable);
    const auto known = std::ranges::find_if(drivers, [&](const AddedDriver& other) {
        return other.host == driver.host && other.library == driver.library;
    });
    (known != drivers.end() ? *known : drivers.emplace_back()) = std::move(driver);
}

void DeviceSetup::removeHost(const std::string& name)
{
    std::erase_if(hosts, [&](const Host& host) { return host.name == name; });
    std::erase_if(drivers, [&](const AddedDriver& driver) { return driver.host == name; });
    std::erase_if(partitions, [&](const auto& entry) { return entry.first.starts_with(name + "/"); });
}

std::filesystem::path setupPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString() + "/kiln/devices.json";
}

DeviceSetup loadSetup()
{
    DeviceSetup setup;
    if (std::error_code missing; !std::filesystem::exists(setupPath(), missing))
        return setup;
    if (const Outcome outcome = attempt([&] { setup = parseSetup(readText(setupPath(), limits::MiB).text); });
        !outcome.ok())
        refuse("{}: {} Until it is mended or deleted, Kiln goes without the hosts, drivers and partitions in it.",
               setupPath().string(), outcome.text());
    return setup;
}

void saveSetup(const DeviceSetup& setup)
{
    using Json = nlohmann::ordered_json;
    Json file{{"format", 1}, {"hosts", Json::array()}, {"drivers", Json::array()}, {"partitions", Json::object()}};
    for (const Host& host : setup.hosts)
        file["hosts"].push_back({{"name", host.name}, {"worker", host.worker}});
    for (const AddedDriver& driver : setup.drivers)
        file["drivers"].push_back(
            {{"host", driver.host}, {"library", driver.library}, {"environment", driver.environment}});
    for (const auto& [device, partition] : setup.partitions)
        file["partitions"][device] = describe(partition);
    std::error_code reportedByTheWrite;
    std::filesystem::create_directories(setupPath().parent_path(), reportedByTheWrite);
    writeText(setupPath(), {file.dump(2) + "\n"});
}

} // namespace kiln
