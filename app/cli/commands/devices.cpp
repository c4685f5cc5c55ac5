#include "app/cli/device_command.h"
#include "core/formats/device_export.h"
#include "core/formats/device_json.h"
#include "core/model/device_digest.h"

#include <future>

namespace kiln::cli {
namespace {

std::vector<PlatformInfo> describeInFull(const DriverStatus& status,
                                         const std::function<bool(const DeviceInfo&)>& isWanted, bool isFull)
{
    std::vector<PlatformInfo> platforms;
    for (PlatformInfo platform : status.platforms) {
        if (std::erase_if(platform.devices, std::not_fn(isWanted)) > 0 && platform.devices.empty())
            continue;
        for (DeviceInfo& device : platform.devices)
            device = isFull ? withAllProperties({status.driver, device}) : device;
        platforms.push_back(std::move(platform));
    }
    return platforms;
}

/// Breaks a text at spaces, into lines of about this many bytes.
std::vector<std::string> wrapped(const std::string& text, std::size_t width)
{
    std::vector<std::string> lines(1);
    for (const std::string& word : split(text, ' ')) {
        if (!lines.back().empty() && lines.back().size() + word.size() >= width)
            lines.emplace_back();
        lines.back() += (lines.back().empty() ? "" : " ") + word;
    }
    return lines;
}

void printDifferences(const std::vector<DeviceInfo>& devices)
{
    Table table{{"PROPERTY"}};
    for (const DeviceInfo& device : devices)
        table.front().push_back(device.fullName());
    for (const ComparedProperty& row : compareDevices(devices)) {
        if (!row.differs)
            continue;
        const std::size_t first = table.size();
        for (std::size_t column = 0; column < devices.size(); ++column) {
            const std::vector<std::string> lines =
                wrapped(row.cells[column].empty() ? "-" : row.cells[column], devices.size() > 2 ? 28 : 36);
            table.resize(std::max(table.size(), first + lines.size()), std::vector<std::string>(devices.size() + 1));
            for (std::size_t line = 0; line < lines.size(); ++line)
                table[first + line][column + 1] = lines[line];
        }
        table[first][0] = row.name.starts_with("CL_DEVICE_") ? row.name.substr(10) : row.name;
    }
    printTable(table, std::string(devices.size() + 1, 'l'));
    if (table.size() == 1)
        printOut("The devices do not differ.\n");
}

Json driverJson(const DriverStatus& status)
{
    const DriverVerdict verdict = judge(status);
    const DriverInfo& info = status.driver->info();
    return {{"name", status.driver->name()}, {"library", info.library},  {"origin", orNull(info.origin)},
            {"state", verdict.stateName()},  {"detail", verdict.detail}, {"fix", verdict.fix}};
}

class DevicesCommand : public DeviceCommand
{
    void declare(Flags& flags) override
    {
        declareDevice(flags);
        flags.add("--gpus", m_onlyGpus, "Only GPUs");
        flags.add("--cpus", m_onlyCpus, "Only CPUs");
        flags.add("--extension", "NAME", m_filter.extensions, "Only devices with this extension");
        flags.add("--all", m_showsAll, "Print every property");
        flags.add("--keyword", "WORDS", m_filter.keywords, "Only devices with one of these in their names (a,b)");
        flags.add("--drivers", m_showsDrivers, "Explain each driver, and why a GPU may be missing");
        flags.add("--differences", m_showsDifferences, "Print where the devices differ, side by side");
        flags.add("--with", "FILE.json", m_otherExports, "Also compare with the devices of an export",
                  {.isInput = true});
        flags.add("--export", "FILE", m_exportFile, "Save every property, as .json, .md or .txt",
                  {.output = OutputRule{OutputKind::Report, checkDeviceExportName}});
    }

    void run() override
    {
        checkOutputs();
        std::vector<PlatformInfo> others;
        for (const std::string& file : m_otherExports)
            std::ranges::move(at("--with", [&] { return loadDeviceExport(file); }), std::back_inserter(others));
        if (m_onlyGpus)
            m_filter.types.push_back(DeviceType::Gpu);
        if (m_onlyCpus)
            m_filter.types.push_back(DeviceType::Cpu);

        loadDevices(Need::AllDevices);
        const bool compares = m_showsDifferences || !others.empty();
        describeDevices(m_isJson || m_showsAll || compares || !m_exportFile.empty());
        if (!m_exportFile.empty())
            at("--export", [&] { saveDeviceExport(m_exportFile, m_platforms); });
        if (!compares)
            return;
        for (const auto* platforms : {&m_platforms, &others}) {
            for (const PlatformInfo& platform : *platforms)
                std::ranges::copy_if(platform.devices, std::back_inserter(m_compared),
                                     [&](const DeviceInfo& device) { return m_filter.accepts(device); });
        }
        if (m_compared.size() < 2)
            refuse("A comparison takes two devices, and {} matches. {}", m_compared.empty() ? "none" : "one",
                   others.empty() ? "Add an export with --with." : "Loosen the filter.");
    }

    void describeDevices(bool isFull)
    {
        const std::string only = m_selector.empty() ? "" : chooseTarget(m_drivers, m_selector).device.id;
        const auto isWanted = [&](const DeviceInfo& device) {
            return m_filter.accepts(device) && (only.empty() || device.id == only || device.id.starts_with(only + "."));
        };
        std::vector<std::future<std::vector<PlatformInfo>>> parts;
        for (const DriverStatus& status : m_drivers) {
            if (const DriverVerdict verdict = judge(status); verdict.isFault() && !m_showsDrivers)
                warn(verdict.detail + ". " + verdict.fix);
            parts.push_back(std::async(std::launch::async, describeInFull, status, isWanted, isFull));
        }
        for (auto& part : parts)
            std::ranges::move(part.get(), std::back_inserter(m_platforms));
    }

    void printDrivers() const
    {
        for (const DriverStatus& status : m_drivers) {
            const DriverVerdict verdict = judge(status);
            const DriverInfo& info = status.driver->info();
            printOut("{}: {}\n  {} ({})\n  {}\n{}\n", status.driver->name(), verdict.stateName(), info.library,
                     originOf(info), verdict.detail, verdict.fix.empty() ? "" : "  " + verdict.fix + "\n");
        }
        for (const std::string& line : m_advice)
            printOut("{}\n\n", line);
    }

    void printText() const override
    {
        if (m_showsDrivers)
            printDrivers();
        if (!succeeded())
            return;
        if (!m_compared.empty())
            return printDifferences(m_compared);
        if (m_showsAll)
            printOut("{}", devicesAsText(m_platforms));
        Table table{{"ID", "TYPE", "NAME", "PLATFORM", "MEMORY"}};
        for (const PlatformInfo& platform : m_platforms) {
            for (const DeviceInfo& device : platform.devices)
                table.push_back({device.id, std::string(deviceTypeName(device.type)), device.name, platform.name,
                                 formatBytes(device.limits.globalBytes)});
        }
        printTable(table, "llllr");
        if (table.size() == 1)
            printOut("No device matches.\n");
        printWritten(m_exportFile);
    }

    void addJson(Json& object) const override
    {
        object["platforms"] = platformsToJson(m_platforms);
        object["drivers"] = listOf(m_drivers, driverJson);
        object["advice"] = m_advice;
        if (m_compared.empty())
            return;
        std::vector<ComparedProperty> rows = compareDevices(m_compared);
        std::erase_if(rows, std::not_fn(&ComparedProperty::differs));
        object["compared"] = listOf(m_compared, deviceJson);
        object["differences"] = listOf(rows, [](const ComparedProperty& row) {
            return Json{{"name", row.name}, {"texts", row.cells}};
        });
    }

    DeviceFilter m_filter;
    bool m_onlyGpus = false, m_onlyCpus = false, m_showsAll = false, m_showsDrivers = false, m_showsDifferences = false;
    std::vector<std::string> m_otherExports;
    std::string m_exportFile;

    std::vector<PlatformInfo> m_platforms;
    std::vector<DeviceInfo> m_compared;
};

} // namespace

std::unique_ptr<Command> makeDevices()
{
    return std::make_unique<DevicesCommand>();
}

} // namespace kiln::cli
