#include "app/cli/printing.h"
#include "app/cli/text_table.h"
#include "core/formats/device_export.h"
#include "core/model/device_digest.h"
#include "core/model/text.h"

#include <ostream>

namespace kiln::cli {
namespace {

/// At spaces, into lines of about this many bytes.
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

void printDifferences(std::ostream& out, const std::vector<DeviceInfo>& devices)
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
    printTable(out, table, std::string(devices.size() + 1, 'l'));
    if (table.size() == 1)
        out << "The devices do not differ.\n";
}

} // namespace

void printDrivers(std::ostream& out, const Answer& answer)
{
    for (const DriverStatus& status : answer.drivers) {
        const DriverVerdict verdict = judge(status);
        const DriverInfo& info = status.driver->info();
        out << fmt::format("{}: {}\n  {} ({})\n  {}\n{}\n", status.driver->name(), verdict.stateName(), info.library,
                           originOf(info), verdict.detail, verdict.fix.empty() ? "" : "  " + verdict.fix + "\n");
    }
    for (const std::string& line : answer.advice)
        out << line << "\n\n";
}

void printDevices(std::ostream& out, const Options& options, const Answer& answer)
{
    if (!answer.compared.empty())
        return printDifferences(out, answer.compared);
    if (options.allProperties)
        out << devicesAsText(answer.platforms);
    Table table{{"ID", "TYPE", "NAME", "PLATFORM", "MEMORY"}};
    for (const PlatformInfo& platform : answer.platforms) {
        for (const DeviceInfo& device : platform.devices)
            table.push_back({device.id, std::string(deviceTypeName(device.type)), device.name, platform.name,
                             formatBytes(device.limits.globalBytes)});
    }
    printTable(out, table, "llllr");
    if (table.size() == 1)
        out << "No device matches.\n";
    if (!options.exportFile.empty())
        out << "Wrote " << options.exportFile << ".\n";
}

void printPeaks(std::ostream& out, const DeviceInfo& device, const Peaks& peaks)
{
    out << fmt::format("Measured on {} ({}), driver {}.\n\n", device.name, device.id, device.driverVersion);
    Table table{{"CEILING", "MEASURED"}};
    for (std::size_t i = 0; i < ceilingNames.size(); ++i)
        table.push_back({std::string(ceilingNames[i].label), peaks.text(static_cast<Ceiling>(i))});
    printTable(out, table, "lr");
}

} // namespace kiln::cli
