#include "core/pipeline/benchmarking.h"

#include "core/data/sampling.h"
#include "core/data/verdicts.h"
#include "core/model/text.h"

#include <cmath>

namespace kiln {
namespace {

constexpr std::string_view baselinePrefix = "the baseline's ";
constexpr std::string_view totalName = "all steps";
constexpr std::size_t keptSamples = 1000;

/// A timing, and the samples of all its launches together.
struct Measured
{
    std::string name;
    LaunchWork work;
    std::span<const double> samples;
};

std::vector<Measured> measuredKernels(const PreparedRun& run, const SampleSet& set)
{
    const std::vector<LaunchPlan>& launches = run.plan.launches;
    const std::vector<std::uint32_t> numbers = kernelNumbers(run.plan);
    std::vector<Measured> kernels(set.kernels.size());
    for (std::size_t i = 0; i < launches.size(); ++i) {
        const LaunchPlan& launch = launches[i];
        const bool hasNamesake = std::ranges::any_of(launches, [&](const LaunchPlan& other) {
            return other.kernel == launch.kernel && other.program != launch.program;
        });
        Measured& kernel = kernels.at(numbers[i]);
        kernel.name = hasNamesake ? replaced(launch.program, baselinePrefix, "") + "." + launch.kernel : launch.kernel;
        kernel.samples = set.kernels[numbers[i]];
        // A rate from only some launches' work would be too low, so the sum is unknown if any launch declares none.
        const LaunchWork& work = run.work[i];
        const auto sum = [&](double before, double more) {
            return work.launches == 0                                     ? before
                 : more == 0 || (kernel.work.launches > 0 && before == 0) ? 0
                                                                          : before + more;
        };
        kernel.work = {kernel.work.launches + work.launches, sum(kernel.work.bytes, work.bytes),
                       sum(kernel.work.flops, work.flops)};
    }
    std::erase_if(kernels, [](const Measured& kernel) { return kernel.work.launches == 0; });
    return kernels;
}

Timing timingOf(const Measured& measured)
{
    const auto launches = static_cast<double>(measured.work.launches);
    const Estimate all = estimateMedian(measured.samples);
    Timing timing{.name = measured.name,
                  .launches = measured.work.launches,
                  .bytes = measured.work.bytes / launches,
                  .flops = measured.work.flops / launches,
                  .time = {all.median / launches, all.low / launches, all.high / launches},
                  .sampleCount = measured.samples.size()};
    const std::size_t kept = std::min(measured.samples.size(), keptSamples);
    for (std::size_t i = 0; i < kept; ++i)
        timing.samples.push_back(std::round(measured.samples[i * measured.samples.size() / kept] / launches));
    return timing;
}

void fillInWork(Timing& timing, const CountedWork& counted)
{
    const auto work = counted.find(timing.name);
    if (work == counted.end() || (timing.bytes > 0 && timing.flops > 0))
        return;
    const auto launches = static_cast<double>(timing.launches);
    timing.bytes = timing.bytes > 0 ? timing.bytes : work->second.bytes / launches;
    timing.flops = timing.flops > 0 ? timing.flops : work->second.flops / launches;
    timing.isCounted = true;
}

void warnOfLimits(Benchmark& benchmark)
{
    for (const Timing& kernel : benchmark.kernels) {
        const std::string start =
            fmt::format("{} takes {}, which is near", kernel.name, formatDuration(kernel.time.median));
        if (kernel.time.median < 3 * benchmark.launchLatency)
            benchmark.warnings.push_back(
                fmt::format("{} the launch latency: an empty kernel takes {}. Give it more work.", start,
                            formatDuration(benchmark.launchLatency)));
        else if (kernel.time.median < 20 * benchmark.timerResolution)
            benchmark.warnings.push_back(fmt::format("{} the timer's resolution of {}. Give it more work.", start,
                                                     formatDuration(benchmark.timerResolution)));
    }
    if (isBusy(benchmark))
        benchmark.warnings.push_back(
            fmt::format("The machine was busy: the device's threads waited for a processor {:.0f}% of the time.",
                        100 * benchmark.load->waiting));
}

void compareTurns(Benchmark& benchmark, const std::vector<Measured>& kernels, const Measurements& measured,
                  const PreparedRun& baselineRun)
{
    benchmark.isInterleaved = true;
    const std::vector<Measured> old = measuredKernels(baselineRun, *measured.baseline());
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        if (const Measured* namesake = findNamed(old, kernels[i].name))
            benchmark.kernels[i].change =
                compareByTurns(kernels[i].samples, namesake->samples, kernels[i].work.launches, benchmark);
    }
    if (benchmark.total)
        benchmark.total->change =
            compareByTurns(measured.own.total, measured.baseline()->total, measured.own.commands, benchmark);
    // If there is no total, the only kernel stands for all steps.
    if (std::optional<Change>& whole = (benchmark.total ? *benchmark.total : benchmark.kernels.at(0)).change)
        whole = settleByProcessor(*whole, measured, benchmark);
}

/// Whether the kernels alone would not tell the whole change.
bool needsTotal(const std::vector<Measured>& kernels, const Measurements& measured, const PreparedRun* baselineRun,
                const Benchmark* stored)
{
    if (measured.own.commands > 1 || kernels.empty())
        return true;
    if (baselineRun)
        return measured.baseline()->commands > 1 || !findNamed(baselineRun->plan.labels, kernels.front().name);
    return stored && (stored->total || !findNamed(stored->kernels, kernels.front().name));
}

} // namespace

Job asBaseline(Job job)
{
    Workspace workspace = withProgramPrefix(*job.workspace, baselinePrefix);
    workspace.checks.clear();
    return {std::make_shared<Workspace>(std::move(workspace)), std::move(job.files)};
}

Benchmark summarise(const Measurements& measured, bool isHostTimed, const PreparedRun& run,
                    const PreparedRun* baselineRun, const Job& job, const DeviceInfo& device,
                    std::vector<std::string> notes)
{
    Benchmark benchmark{.device = device.fullName(),
                        .driver = device.driverVersion,
                        .isCold = job.isCold,
                        .stopReason = measured.stopReason,
                        .seconds = measured.seconds,
                        .timerResolution = measured.timerResolution,
                        .launchLatency = measured.launchLatency,
                        .warnings = std::move(notes),
                        .isHostTimed = isHostTimed};
    if (isHostTimed)
        benchmark.warnings.push_back(hostClockWarning(device.name));
    if (!measured.own.processor.empty())
        benchmark.load = {estimateMedian(measured.own.processor), measured.waiting};
    baselineRun = measured.baseline() ? baselineRun : nullptr;
    const Benchmark* stored = job.baseline && job.baseline->timings ? &*job.baseline->timings : nullptr;
    const std::vector<Measured> kernels = measuredKernels(run, measured.own);
    std::ranges::transform(kernels, std::back_inserter(benchmark.kernels), timingOf);
    for (Timing& kernel : benchmark.kernels)
        fillInWork(kernel, job.countedWork);
    if (needsTotal(kernels, measured, baselineRun, stored))
        benchmark.total = timingOf({std::string(totalName), {1}, measured.own.total});
    warnOfLimits(benchmark);
    if (device.type == DeviceType::Simulator)
        benchmark.warnings.emplace_back("These are a simulator's times, which say little about any real device's.");

    if (baselineRun)
        compareTurns(benchmark, kernels, measured, *baselineRun);
    else if (stored)
        compareWithStored(benchmark, *stored);
    for (const Timing& kernel : benchmark.kernels) {
        if ((baselineRun || stored) && !kernel.change)
            benchmark.warnings.push_back(fmt::format("The baseline has no kernel {}.", kernel.name));
    }
    return benchmark;
}

void refuseSlower(const Benchmark& benchmark)
{
    std::vector<const Timing*> timings;
    timings.reserve(benchmark.kernels.size() + 1);
    for (const Timing& kernel : benchmark.kernels)
        timings.push_back(&kernel);
    if (benchmark.total)
        timings.push_back(&*benchmark.total);
    for (const Timing* timing : timings) {
        if (const auto& change = timing->change; change && change->verdict == Verdict::Slower)
            throw Error({Status::Failed, fmt::format("Slower than the baseline: {} by {:.1f}% ({:.1f}% to {:.1f}%).",
                                                     timing->name, change->percent, change->low, change->high)});
    }
}

} // namespace kiln
