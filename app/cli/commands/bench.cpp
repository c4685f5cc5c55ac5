#include "app/cli/checks.h"
#include "app/cli/findings.h"
#include "app/cli/running_command.h"
#include "core/data/sampling.h"
#include "core/devices/ceilings.h"
#include "core/formats/benchmark_file.h"
#include "core/formats/benchmark_json.h"
#include "core/formats/files.h"
#include "core/pipeline/benchmarking.h"
#include "core/sources/inputs.h"
#include "core/tools/history/capture.h"
#include "core/tools/profiling/profiler.h"
#include "core/tools/variants/ranking.h"

namespace kiln::cli {
namespace {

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

void printBenchmark(const Benchmark& benchmark, const std::optional<Peaks>& peaks)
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
    printTable(table, "lrrll");
    printTable(changes, "ll");
    printOut("{}\n", describeSampling(benchmark));
}

void printRanking(const Ranking& ranking)
{
    double longest = 0;
    for (const RankedVariant& variant : ranking.variants)
        longest = std::max(longest, variant.rank ? variant.time.median : 0);
    Table table{{"RANK", "VARIANT", "MEDIAN", "SPEED-UP", ""}};
    for (const RankedVariant& variant : ranking.variants)
        table.push_back({describeRank(variant), variant.name,
                         variant.rank ? describe(variant.time) : std::string(shortVerdict(variant.outcome)),
                         describeSpeedup(variant), variant.rank ? barOf(variant.time.median / longest) : ""});
    printTable(table, "llrll");
    for (const RankedVariant& variant : ranking.variants) {
        if (!variant.rank)
            printOut("{}: {}\n", variant.name, variant.outcome.text());
        std::ranges::for_each(variant.checks, printToleranceHelp);
    }
    if (const auto& benchmark = ranking.variants.front().benchmark)
        printOut("{}\n", describeSampling(*benchmark));
    printOut("{}\n", describe(ranking));
}

Json rankedJson(const RankedVariant& variant)
{
    const auto ifRanked = [&](double figure) { return variant.rank ? Json(figure) : Json(); };
    return {{"name", variant.name},
            {"status", statusName(variant.outcome.status)},
            {"message", variant.outcome.text()},
            {"rank", orNull(variant.rank)},
            {"tied", variant.isTied},
            {"median_ns", ifRanked(variant.time.median)},
            {"low_ns", ifRanked(variant.time.low)},
            {"high_ns", ifRanked(variant.time.high)},
            {"speedup", ifRanked(variant.speedup.median)},
            {"speedup_low", ifRanked(variant.speedup.low)},
            {"speedup_high", ifRanked(variant.speedup.high)},
            {"checks", listOf(variant.checks, checkJson)},
            {"kernels", variant.rank ? benchmarkToJson(variant.benchmark.value())["kernels"] : Json::array()}};
}

class BenchCommand : public RunningCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags);
        flags.add("--cold", m_isCold, "Evict the device's cache before each sample");
        flags.add("--baseline", "FILE", m_baselineFile,
                  "Compare with an earlier bench --json, or by turns with another workspace",
                  {.ifEmpty = "A file's name is needed", .isInput = true});
        flags.add("--count", m_counts, "Count the bytes and FLOPs that a launch does not declare, as profile does");
        declareTrace(flags);
        declareReport(flags);
    }

    bool isBaselineWorkspace() const { return extensionOf(m_baselineFile) == ".kiln"; }

    /// A workspace gets the same flags as the one that it is compared with.
    Baseline readBaseline() const
    {
        return isBaselineWorkspace() ? Baseline{std::nullopt, readJob(m_baselineFile, "")}
                                     : Baseline{loadBenchmark(m_baselineFile)};
    }

    std::vector<std::filesystem::path> inputs() const override
    {
        std::vector<std::filesystem::path> files = RunningCommand::inputs();
        if (isBaselineWorkspace()) // A baseline that cannot be read is reported when it is used.
            attempt([&] { std::ranges::move(inputsOf(readJob(m_baselineFile, "")), std::back_inserter(files)); });
        return files;
    }

    void run() override
    {
        start();
        m_job.isCold = m_isCold;
        if (!m_baselineFile.empty())
            m_job.baseline = std::make_shared<Baseline>(at("--baseline", [&] { return readBaseline(); }));
        if (m_counts) {
            reach(Goal::Validate);
            m_job.countedWork = countWork(m_pipeline, {m_job, m_target}, control());
        }
        if (const auto known = recallPeaks(m_target.device.fullName(), m_target.device.driverVersion))
            m_peaks = known->peaks;
        if (!m_job.workspace->variants.empty() && m_variant.empty() && m_baselineFile.empty())
            return runAndCollect([this] { rank(); });
        runAndCollect([this] { reach(Goal::Bench); });
        const Benchmark& benchmark = m_report.benchmark.value();
        if (isBaselineWorkspace() && !benchmark.isInterleaved)
            refuse("--baseline: {}", benchmark.warnings.front());
        refuseSlower(benchmark);
    }

    void rank()
    {
        RankingReport result = rankVariants(m_pipeline, m_job, m_target, jobControl());
        m_ranking = std::move(result.ranking);
        if (m_ranking)
            std::ranges::for_each(m_ranking->notes, [&](const std::string& note) {
                if (!result.report.benchmark || !contains(result.report.benchmark->warnings, note))
                    warn(note);
            });
        adopt(std::move(result.report));
    }

    void printText() const override
    {
        if (!m_ranking)
            return RunningCommand::printText();
        printOut("Ran on {} ({}).\n\n", m_target.device.name, m_target.device.id);
        printRanking(*m_ranking);
    }

    void addToReport(ReportContents& contents) const override
    {
        RunningCommand::addToReport(contents);
        contents.ranking = m_ranking;
        if (!m_job.baseline || !m_job.baseline->job)
            return;
        const auto sourcesOf = [&](const Job& job) {
            RunSources sources = captureEdits(job, {}).sources;
            for (auto& [path, text] :
                 std::exchange(sources.files, {})) // Another folder's files pair up by their names.
                sources.files[m_job.files.resolve(std::filesystem::path(path).lexically_proximate(job.files.folder))] =
                    std::move(text);
            return sources;
        };
        contents.changes = differencesOf(sourcesOf(*m_job.baseline->job), sourcesOf(m_job));
        contents.changesTitle = "Changes since the baseline";
    }

    void printResult(const RunResult& result) const override
    {
        m_report.benchmark ? printBenchmark(*m_report.benchmark, m_peaks) : RunningCommand::printResult(result);
    }

    void addJson(Json& object) const override
    {
        RunningCommand::addJson(object);
        const std::optional<Benchmark>& benchmark = m_report.benchmark;
        object.update(benchmark ? benchmarkToJson(*benchmark) : Json{{"kernels", Json::array()}});
        const Peaks peaks = m_peaks.value_or(Peaks());
        for (std::size_t i = 0; benchmark && i < benchmark->kernels.size(); ++i) {
            object["kernels"][i]["bandwidth_percent"] = ifPositive(peaks.bandwidthShare(benchmark->kernels[i]));
            object["kernels"][i]["fp32_percent"] = ifPositive(peaks.arithmeticShare(benchmark->kernels[i]));
        }
        object["variants"] = listOf(m_ranking ? m_ranking->variants : std::vector<RankedVariant>(), rankedJson);
        if (!m_report.findings.empty())
            object["findings"] = findingsJson(m_report.findings);
    }

    bool m_isCold = false, m_counts = false;
    std::string m_baselineFile;

    std::optional<Ranking> m_ranking;
    std::optional<Peaks> m_peaks; ///< as remembered for the device
};

} // namespace

std::unique_ptr<Command> makeBench()
{
    return std::make_unique<BenchCommand>();
}

} // namespace kiln::cli
