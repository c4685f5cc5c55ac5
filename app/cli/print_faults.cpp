#include "app/cli/printing.h"
#include "app/cli/text_table.h"
#include "core/model/text.h"

#include <ostream>

namespace kiln::cli {
namespace {

/// As a compiler would, so that editors can jump to it.
void printFinding(std::ostream& out, const Finding& finding)
{
    const auto placeOf = [](const Site& site) {
        const std::string column = site.column > 0 ? fmt::format(":{}", site.column) : "";
        return site.line > 0 ? fmt::format("{}:{}{}: ", site.file, site.line, column) : "";
    };
    out << fmt::format("{}{}: {}\n", placeOf(finding.site()), lowerCase(findingTitle(finding.kind)), finding.message);
    for (std::size_t i = 1; i < finding.sites.size(); ++i) {
        const Site& site = finding.sites[i];
        out << fmt::format("{}note: {} {}\n", placeOf(site),
                           site.item.empty() ? "others" : "work-item " + formatItem(site.item), site.role);
    }
    if (finding.instance)
        out << fmt::format("    In {}{}.\n", describe(*finding.instance),
                           finding.count > 0 ? fmt::format("; {} in all", formatCount(finding.count)) : "");
    if (!finding.advice.empty())
        out << "    " << finding.advice << '\n';
    out << '\n';
}

void printCheck(std::ostream& out, const CheckReport& check)
{
    Table table{{"ESTIMATES", "LAUNCHES", "INSTRUCTIONS", "FLOPS", "GLOBAL READ", "WRITTEN", "LOCAL READ", "WRITTEN",
                 "BARRIERS", "ATOMICS"}};
    const auto count = [](double figure) { return formatCount(static_cast<std::uint64_t>(figure)); };
    const auto bytes = [](double figure) { return formatBytes(static_cast<std::uint64_t>(figure)); };
    for (const KernelCounts& kernel : check.counts)
        table.push_back({kernel.kernel, formatCount(kernel.launches), count(kernel.instructions), count(kernel.flops),
                         bytes(kernel.globalLoadBytes), bytes(kernel.globalStoreBytes), bytes(kernel.localLoadBytes),
                         bytes(kernel.localStoreBytes), count(kernel.barriers), count(kernel.atomics)});
    printTable(out, table, "lrrrrrrrrr");
    for (const std::string& note : check.notes)
        out << "Note: " << note << '\n';
    for (const std::string& gap : check.gaps)
        out << "Not checked in full: " << gap << '\n';
}

void printComparison(std::ostream& out, const DeviceComparison& comparison)
{
    Table table{{"STEP", "NAME", "TURNS", comparison.devices[0].id, comparison.devices[1].id, "OUTPUTS"}};
    for (const ComparedStep& step : comparison.steps) {
        const auto time = [&](std::size_t side) { return step.turns > 0 ? formatDuration(step.medians[side]) : "-"; };
        table.push_back(
            {placeOfStep(step.path), step.name, formatCount(step.turns), time(0), time(1), describeAgreement(step)});
    }
    if (table.size() > 1)
        out << fmt::format("{} against {}. Times are medians of unwarmed launches.\n\n",
                           comparison.devices[0].fullName(), comparison.devices[1].fullName());
    printTable(out, table, "llrrrl");
    for (const DeviceDifference& difference : comparison.differences)
        out << "DIFFERS  " << describe(difference) << '\n';
}

void printStop(std::ostream& out, const DebugState& stop)
{
    const DebugFrame& frame = stop.frames.front();
    out << fmt::format("{}:{}: work-item {} {} {}\n", frame.file, frame.line, formatItem(stop.item),
                       stop.reason == DebugState::Reason::ItemEnded ? "at the end of" : "in", describe(stop.instance));
    if (!stop.fault.empty())
        out << "    " << stop.fault << '\n';
    for (std::size_t i = 1; i < stop.frames.size(); ++i)
        out << fmt::format("    in {}, called from line {} of {}\n", stop.frames[i - 1].function, stop.frames[i].line,
                           stop.frames[i].function);
    for (const auto* values : {&frame.variables, &stop.watches}) {
        for (const DebugValue& value : *values)
            out << fmt::format("    {}{} {}\n", value.name, value.isError ? ":" : " =", value.text);
    }
}

} // namespace

void printFaults(std::ostream& out, const Answer& answer)
{
    for (const Finding& finding : answer.report.findings)
        printFinding(out, finding);
    if (answer.check)
        printCheck(out, *answer.check);
    if (answer.comparison)
        printComparison(out, *answer.comparison);
    for (const DebugState& stop : answer.stops)
        printStop(out, stop);
    if (answer.report.outcome.ok() && !answer.conclusion.empty())
        out << answer.conclusion << '\n';
}

} // namespace kiln::cli
