#include "app/cli/printing.h"

namespace kiln::cli {
namespace {

std::error_code outputError;

std::size_t widthOf(std::string_view text)
{
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

Json diagnosticJson(const Diagnostic& entry)
{
    return {{"severity", severityName(entry.severity)},
            {"file", orNull(entry.file)},
            {"line", ifPositive(entry.line)},
            {"column", ifPositive(entry.column)},
            {"message", entry.message}};
}

} // namespace

void writeOutput(std::string_view text)
{
    if (!outputError && std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
        outputError = {errno, std::generic_category()};
}

std::error_code flushOutput()
{
    if (!outputError && std::fflush(stdout) != 0)
        outputError = {errno, std::generic_category()};
    return outputError;
}

std::string formatTable(const Table& table, std::string_view alignments)
{
    if (table.size() < 2)
        return {};
    std::string text;
    std::vector<std::size_t> widths(alignments.size());
    for (const auto& row : table) {
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], widthOf(row[i]));
    }
    for (const auto& row : table) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - widthOf(row[i]), ' ');
            line += (alignments[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text + "\n";
}

void printDiagnostics(const std::vector<Diagnostic>& diagnostics, const std::string& lead)
{
    for (const Diagnostic& entry : diagnostics) {
        const std::string place = entry.file.empty() ? ""
                                : entry.line == 0    ? entry.file + ": "
                                : entry.column == 0  ? fmt::format("{}:{}: ", entry.file, entry.line)
                                                     : fmt::format("{}:{}:{}: ", entry.file, entry.line, entry.column);
        printErr("{}{}: {}{}\n", place, severityName(entry.severity), lead, entry.message);
    }
}

void printFailure(const Outcome& outcome)
{
    if (!outcome.ok())
        printErr("kiln-cli: {}\n", outcome.text());
}

void printWritten(const std::string& file)
{
    if (!file.empty())
        printOut("Wrote {}.\n", file);
}

std::string dump(const Json& json)
{
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json deviceJson(const DeviceInfo& device)
{
    return {{"id", device.id}, {"name", device.name}, {"type", deviceTypeName(device.type)}};
}

Json reportJson(const Report& report)
{
    return {{"status", statusName(report.outcome.status)},
            {"message", report.outcome.text()},
            {"diagnostics", listOf(report.diagnostics, diagnosticJson)}};
}

} // namespace kiln::cli
