#include "app/cli/running_command.h"

#include "app/cli/checks.h"
#include "app/cli/findings.h"
#include "core/data/sampling.h"
#include "core/formats/trace.h"
#include "core/pipeline/finished_run.h"
#include "core/tools/history/capture.h"

namespace kiln::cli {
namespace {

void printTimes(const RunResult& result)
{
    Table table{{"KERNEL", "LAUNCHES", "MEDIAN", "MIN", "MAX", "TOTAL"}};
    const auto time = [](std::int64_t nanoseconds) { return formatDuration(static_cast<double>(nanoseconds)); };
    for (const LaunchTime& launch : launchTimes(result)) {
        table.push_back({result.labels[table.size() - 1].name, formatCount(launch.count)});
        if (launch.count > 0)
            table.back().insert(table.back().end(),
                                {time(launch.median), time(launch.shortest), time(launch.longest), time(launch.total)});
    }
    printTable(table, "lrrrrr");
}

void printTransfers(const RunResult& result)
{
    std::vector<std::vector<double>> durations(result.labels.size());
    for (const Event& event : result.events) {
        if (const EventLabel& label = result.labels[event.label]; isTransfer(label.kind) && !label.path.empty())
            durations[event.label].push_back(static_cast<double>(event.duration()));
    }
    Table table{{"TRANSFER", "COUNT", "MEDIAN", "RATE"}};
    for (std::size_t i = 0; i < durations.size(); ++i) {
        if (durations[i].empty())
            continue;
        const EventLabel& label = result.labels[i];
        const double median = quantile(durations[i], 0.5);
        table.push_back(
            {fmt::format("{} {}", eventKindName(label.kind), label.name), formatCount(durations[i].size()),
             formatDuration(median),
             label.bytes > 0 && median > 0 ? formatRate(static_cast<double>(label.bytes) / median, "GB/s") : ""});
    }
    printTable(table, "lrrr");
}

void printOutputs(const RunResult& result)
{
    Table table{{"OUTPUT", "TYPE", "SHAPE", "FIRST VALUES"}};
    for (const auto& [layout, isOutput, head, hasPrevious, otherDevice] : result.buffers) {
        std::string values;
        std::size_t shown = 0;
        for (; (shown + 1) * layout.type.size <= head.size() && values.size() < 48; ++shown)
            values += formatElement(layout.type, &head[shown * layout.type.size]) + " ";
        if (isOutput)
            table.push_back({layout.name, layout.type.name, formatShape(layout.shape),
                             values + (shown < layout.count() ? "…" : "")});
    }
    printTable(table, "llll");
}

} // namespace

void RunningCommand::declareTrace(Flags& flags)
{
    flags.add("--trace", "FILE", m_traceFile, "Save the timeline, as a Chrome trace (.json) or as .csv",
              {.output = OutputRule{OutputKind::Report, checkTraceFileName}});
}

void RunningCommand::runAndCollect(const std::function<void()>& work)
{
    const Outcome outcome = attempt(work);
    if (m_report.result) {
        checkOutputs();
        collect(*m_report.result);
    }
    if (!outcome.ok())
        throw Error(outcome);
}

void RunningCommand::collect(const RunResult& result)
{
    if (!m_traceFile.empty())
        at("--trace", [&] { saveTrace(m_traceFile, result, m_target.device.name); });
}

void RunningCommand::printText() const
{
    if (m_report.result) {
        if (!m_output.text.empty())
            printOut("{}", m_output.text.ends_with('\n') ? "\n" : "\n\n");
        printOut("Ran on {} ({}).\n\n", m_target.device.name, m_target.device.id);
        printGuess();
        printResult(*m_report.result);
    }
    for (const CheckResult& check : result().checks) {
        printOut("{}{}\n", check.passed() ? "passed  " : "FAILED  ", describe(check));
        printToleranceHelp(check);
    }
    printFindings(m_report.findings);
}

void RunningCommand::printResult(const RunResult& result) const
{
    printTimes(result);
    printTransfers(result);
    printOutputs(result);
}

void RunningCommand::addJson(Json& object) const
{
    object["guessed"] = m_isGuessed;
    object["checks"] = listOf(result().checks, checkJson);
}

void RunningCommand::addToReport(ReportContents& contents) const
{
    Report report = m_report;
    if (const auto run = takeRun(report, 0)) {
        run->times = launchTimes(run->result);
        contents.timings = timingsOf(*run);
        contents.checks = run->result.checks;
    }
}

const RunResult& RunningCommand::result() const
{
    static const RunResult none;
    return m_report.result ? *m_report.result : none;
}

} // namespace kiln::cli
