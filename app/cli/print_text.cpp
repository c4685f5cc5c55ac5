#include "app/cli/printing.h"
#include "app/cli/text_table.h"
#include "core/data/sampling.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/planning/launches.h"

#include <ostream>

namespace kiln::cli {
namespace {

using Command = Options::Command;

void printResources(std::ostream& out, const std::vector<ProgramInfo>& programs)
{
    Table table{{"KERNEL", "REGISTERS", "SPILLS", "STACK", "LOCAL", "PRIVATE", "MAX GROUP", "MULTIPLE"}};
    const auto told = [](const std::optional<std::uint64_t>& figure, auto format) {
        return figure ? format(*figure) : "-";
    };
    for (const ProgramInfo& program : programs) {
        for (const KernelInfo& kernel : program.kernels) {
            const KernelResources figures = kernel.resources.value_or(KernelResources());
            table.push_back({kernel.name, told(figures.registers, formatCount),
                             told(figures.spillStoreBytes, formatBytes), told(figures.stackBytes, formatBytes),
                             formatBytes(figures.localBytes), formatBytes(figures.privateBytes),
                             formatCount(figures.groupSize), formatCount(figures.groupMultiple)});
        }
    }
    out << (table.size() > 1 ? "\n" : "");
    printTable(out, table, "lrrrrrrr");
}

void printDiagnostics(std::ostream& errors, const std::vector<Diagnostic>& diagnostics, const std::string& lead = {})
{
    for (const Diagnostic& entry : diagnostics) {
        const std::string place =
            entry.file.empty() ? "" : fmt::format("{}:{}:{}: ", entry.file, entry.line, entry.column);
        errors << fmt::format("{}{}: {}{}\n", place, severityName(entry.severity), lead, entry.message);
    }
}

void printDeviceBuilds(std::ostream& out, std::ostream& errors, const std::vector<DeviceBuild>& builds)
{
    Table table{{"ID", "NAME", "TIME", "RESULT"}};
    for (const auto& [device, report, nanoseconds] : builds) {
        printDiagnostics(errors, report.diagnostics, fmt::format("[{}] ", device.id));
        table.push_back({device.id, device.name, formatDuration(nanoseconds), describeBuild(report)});
    }
    printTable(out, table, "llrl");
}

void printKernels(std::ostream& out, const Answer& answer)
{
    std::size_t count = 0;
    for (const ProgramInfo& program : answer.report.programs) {
        for (const KernelInfo& kernel : program.kernels) {
            std::vector<std::string> parameters;
            for (const Parameter& parameter : kernel.parameters)
                parameters.emplace_back(
                    trimmed(declaredType(parameter) + " " + parameterName(kernel, parameters.size())));
            out << fmt::format("{}({})\n", kernel.name, fmt::join(parameters, ", "));
            ++count;
        }
    }
    printResources(out, answer.report.programs);
    out << fmt::format("{} built for {}.\n", plural(count, "kernel"), answer.device ? answer.device->name : "");
}

void printGuess(std::ostream& out, const Workspace& workspace)
{
    for (const LaunchEntry& entry : launchesOf(workspace)) {
        const LaunchSpec& launch = *entry.launch;
        Table table{{"GUESSED", launch.kernel}};
        for (const Param& param : workspace.params)
            table.push_back({param.name, param.value});
        table.push_back({"global", joinFormulas(launch.global)});
        if (!launch.local.empty())
            table.push_back({"local", joinFormulas(launch.local)});
        for (const Field& argument : *launch.args.fields()) {
            const BufferSpec* buffer = findNamed(workspace.buffers, argument.name);
            table.push_back({argument.name, buffer ? describe(*buffer) : describe(argument.value)});
        }
        printTable(out, table, "ll");
    }
}

void printTimes(std::ostream& out, const RunResult& result)
{
    Table table{{"KERNEL", "LAUNCHES", "MEDIAN", "MIN", "MAX", "TOTAL"}};
    const auto time = [](std::int64_t nanoseconds) { return formatDuration(static_cast<double>(nanoseconds)); };
    for (const LaunchTime& launch : launchTimes(result)) {
        table.push_back({result.labels[table.size() - 1].name, formatCount(launch.count)});
        if (launch.count > 0)
            table.back().insert(table.back().end(),
                                {time(launch.median), time(launch.shortest), time(launch.longest), time(launch.total)});
    }
    printTable(out, table, "lrrrrr");
}

void printTransfers(std::ostream& out, const RunResult& result)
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
    printTable(out, table, "lrrr");
}

/// The middle 98% of the samples, as a line of bars between their ends.
std::string distributionOf(const std::vector<double>& samples)
{
    constexpr std::array bars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const double low = quantile(samples, 0.01);
    const double high = quantile(samples, 0.99);
    std::array<std::size_t, 16> counts{};
    for (const double sample : samples) {
        const double share = high > low ? std::clamp((sample - low) / (high - low), 0.0, 1.0) : 0.5;
        ++counts[std::min(static_cast<std::size_t>(share * counts.size()), counts.size() - 1)];
    }
    const std::size_t most = std::ranges::max(counts);
    std::string line;
    for (const std::size_t count : counts)
        line += bars[(count * (bars.size() - 1) + most - 1) / most];
    return fmt::format("{:>8} {} {}", formatDuration(low), line, formatDuration(high));
}

void printBenchmark(std::ostream& out, const Benchmark& benchmark, const std::optional<Peaks>& peaks)
{
    const auto share = [&](const Timing& timing, auto of, std::string_view what) {
        return peaks ? fmt::format(" ({:.1f}% of {})", std::invoke(of, *peaks, timing), what) : "";
    };
    std::vector<Timing> timings = benchmark.kernels;
    if (benchmark.total)
        timings.push_back(*benchmark.total);
    Table table{{"KERNEL", "LAUNCHES", "MEDIAN", "DISTRIBUTION", "RATE"}};
    Table changes{{"KERNEL", benchmark.isInterleaved ? "AGAINST THE BASELINE, BY TURNS" : "AGAINST THE BASELINE"}};
    for (const Timing& timing : timings) {
        std::vector<std::string> rates;
        if (timing.bytes > 0)
            rates.push_back(formatRate(timing.gigabytesPerSecond(), "GB/s")
                            + share(timing, &Peaks::bandwidthShare, "peak"));
        if (timing.flops > 0)
            rates.push_back(formatRate(timing.gigaflopsPerSecond(), "GFLOP/s")
                            + share(timing, &Peaks::arithmeticShare, "float peak"));
        table.push_back({timing.name, table.size() > benchmark.kernels.size() ? "" : formatCount(timing.launches),
                         describe(timing.time), distributionOf(timing.samples),
                         fmt::format("{}", fmt::join(rates, ", "))});
        if (timing.change)
            changes.push_back({timing.name, describeChange(timing)});
    }
    if (std::ranges::all_of(timings, [](const Timing& timing) { return timing.bytes + timing.flops == 0; }))
        table.front().back().clear();
    printTable(out, table, "lrrll");
    printTable(out, changes, "ll");
    out << describeSampling(benchmark) << '\n';
}

void printOutputs(std::ostream& out, const RunResult& result)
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
    printTable(out, table, "llll");
}

void printStatistics(std::ostream& out, const std::vector<BufferStatistics>& all)
{
    Table table{{"BUFFER", "MIN", "MAX", "MEAN", "STD", "NAN", "INF", "ZERO"}};
    for (const auto& [buffer, figures] : all) {
        table.push_back({buffer.name, formatFigure(figures.min), formatFigure(figures.max), formatFigure(figures.mean),
                         formatFigure(figures.deviation), formatCount(figures.nan), formatCount(figures.infinite),
                         formatCount(figures.zero)});
    }
    printTable(out, table, "lrrrrrrr");
}

void printRun(std::ostream& out, const Answer& answer, const RunResult& result)
{
    if (!answer.output.empty())
        out << (answer.output.ends_with('\n') ? "\n" : "\n\n");
    if (answer.device)
        out << fmt::format("Ran on {} ({}).\n\n", answer.device->name, answer.device->id);
    if (answer.isGuessed)
        printGuess(out, *answer.report.workspace);
    if (answer.report.benchmark) {
        printBenchmark(out, *answer.report.benchmark, answer.peaks);
    } else {
        printTimes(out, result);
        printTransfers(out, result);
        printOutputs(out, result);
    }
    printStatistics(out, answer.statistics);
    for (const CheckResult& check : result.checks)
        out << (check.passed() ? "passed  " : "FAILED  ") << describe(check) << '\n';
}

} // namespace

void printText(std::ostream& out, std::ostream& errors, const Options* options, const Answer& answer)
{
    const Report& report = answer.report;
    if (answer.deviceBuilds.empty())
        printDiagnostics(errors, report.diagnostics);
    else
        printDeviceBuilds(out, errors, answer.deviceBuilds);
    if (options && options->showsDrivers)
        printDrivers(out, answer);
    if (report.result)
        printRun(out, answer, *report.result);
    else if (answer.isGuessed
             && (answer.search || answer.sweep || ((answer.check || answer.comparison) && report.plan)))
        printGuess(out, *report.workspace);
    printFaults(out, answer);
    if (answer.search)
        printSearch(out, *answer.search);
    if (answer.sweep)
        printSweep(out, *answer.sweep);
    if (!report.outcome.ok() || !options) {
        out.flush();
        errors << "kiln-cli: " << report.outcome.text() << '\n';
    } else if (options->command == Command::Devices) {
        printDevices(out, *options, answer);
    } else if (options->command == Command::Peak) {
        printPeaks(out, *answer.device, *answer.peaks);
    } else if (options->command == Command::Build && !options->allDevices) {
        printKernels(out, answer);
        for (const std::string& file : {options->translationFile, options->binaryFile}) {
            if (!file.empty())
                out << "Wrote " << file << ".\n";
        }
    } else if (!answer.written.empty()) {
        for (const auto& [path, origin] : answer.written)
            out << "Wrote " << path.string() << (origin.empty() ? "" : ", from " + origin.string()) << ".\n";
    } else if (!options->output.empty()) {
        if (options->command == Command::New)
            printGuess(out, *report.workspace);
        out << "Wrote " << options->output << ".\n";
    }
}

} // namespace kiln::cli
