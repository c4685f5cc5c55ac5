#include "core/data/verdicts.h"

#include "core/data/sampling.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <cmath>

namespace kiln {
namespace {

// How far the median of an unchanged kernel moves in ways that its samples do not show, as the logarithm of a ratio.
// bench_verdicts counts the wrong verdicts that these give.
struct Drift
{
    double betweenRuns, byTurns;
};
constexpr Drift gpuDrift{0.012, 0.005};
constexpr Drift cpuDrift{0.18, 0.05};
constexpr double latencyDrift = 0.2; // of the launch latency, for each launch
constexpr double busyDrift = 1.6; // of the time on the clock: other programs can make it five times as long

/// The logarithm of new time over old, and its interval.
struct Ratio
{
    double value = 0, low = 0, high = 0;
};

double logOf(double a, double b)
{
    return std::log(std::max(a, 1.0) / std::max(b, 1.0));
}

Estimate scaled(const Estimate& time, double factor)
{
    return {time.median * factor, time.low * factor, time.high * factor};
}

Ratio ratioOf(const Estimate& now, const Estimate& old)
{
    const double value = logOf(now.median, old.median);
    return {value, value - std::hypot(logOf(now.median, now.low), logOf(old.high, old.median)),
            value + std::hypot(logOf(now.high, now.median), logOf(old.median, old.low))};
}

/// `usual` is the drift that this kind of device always has. An interval much wider than that says too little.
Change judge(const Ratio& ratio, double drift, double usual)
{
    const double low = ratio.low - drift;
    const double high = ratio.high + drift;
    const Verdict verdict = low > 0                                 ? Verdict::Slower
                          : high < 0                                ? Verdict::Faster
                          : high - low <= std::max(3 * usual, 0.06) ? Verdict::Same
                                                                    : Verdict::Unclear;
    return {verdict, 100 * std::expm1(ratio.value), 100 * std::expm1(low), 100 * std::expm1(high)};
}

double fixedDrift(const Benchmark& benchmark, double timePerLaunch)
{
    return std::log1p(latencyDrift * benchmark.launchLatency / std::max(timePerLaunch, 1.0));
}

double workOf(const Timing& timing)
{
    return timing.time.median * static_cast<double>(timing.launches);
}

double kernelTime(const Benchmark& benchmark)
{
    double sum = 0;
    for (const Timing& kernel : benchmark.kernels)
        sum += workOf(kernel);
    return std::max(sum, 1.0);
}

class Comparison
{
public:
    Comparison(const Benchmark& now, const Benchmark& old)
        : m_now(now)
        , m_old(old)
        , m_drift((now.load ? cpuDrift : gpuDrift).betweenRuns)
    {
    }

    Change ofKernel(const Timing& now, const Timing& old) const
    {
        // A baseline that does not say how often its kernel ran is compared launch for launch.
        const auto launches = static_cast<double>(old.launches > 0 ? old.launches : now.launches);
        const Ratio clock = ratioOf(scaled(now.time, static_cast<double>(now.launches)), scaled(old.time, launches));
        return decide(clock, driftAt(std::max(now.time.median, old.time.median)), workOf(now) / kernelTime(m_now),
                      workOf(old) / kernelTime(m_old));
    }

    /// The part of the total that is not kernel time depends on the host and the bus, which drift as a CPU does.
    Change ofTotal(const Timing& now, const Timing& old) const
    {
        const double rest = std::clamp(1 - kernelTime(m_now) / std::max(now.time.median, 1.0), 0.0, 1.0);
        double launches = 0;
        for (const Timing& kernel : m_now.kernels)
            launches += static_cast<double>(kernel.launches);
        return decide(ratioOf(now.time, scaled(old.time, std::max(static_cast<double>(old.launches), 1.0))),
                      driftAt(now.time.median / std::max(launches, 1.0)) + rest * 2 * cpuDrift.betweenRuns, 1, 1);
    }

private:
    /// The device's speed and the launch's latency drift for different reasons, so their squares add.
    double driftAt(double timePerLaunch) const { return std::hypot(m_drift, fixedDrift(m_now, timePerLaunch)); }

    /// `share` and `oldShare` are the timing's share of each run's processor time.
    Change decide(const Ratio& clock, double drift, double share, double oldShare) const
    {
        if (!isBusy(m_now) && !isBusy(m_old))
            return judge(clock, drift, m_drift);
        const Change byClock = judge(clock, drift + busyDrift, m_drift);
        if (!m_now.load || !m_old.load || byClock.verdict != Verdict::Unclear)
            return byClock;
        // Processor time does not count the waiting. But it does count the driver's own work, which hides a short
        // kernel's, and it is shared out among several kernels by their times on the clock.
        const Estimate processor = scaled(m_now.load->processorTime, share);
        const double overhead = 20 * m_now.launchLatency * static_cast<double>(launchCount());
        if (overhead > 0.25 * m_now.load->processorTime.median)
            return byClock;
        return judge(ratioOf(processor, scaled(m_old.load->processorTime, oldShare)),
                     drift + (1 - std::min(share, oldShare)) * busyDrift / 2, m_drift);
    }

    std::uint64_t launchCount() const
    {
        std::uint64_t count = 0;
        for (const Timing& kernel : m_now.kernels)
            count += kernel.launches;
        return count;
    }

    const Benchmark& m_now;
    const Benchmark& m_old;
    double m_drift;
};

/// Why no verdict can be given; empty if one can.
std::string mismatchText(const Benchmark& now, const Benchmark& old)
{
    if (!old.device.empty() && old.device != now.device)
        return fmt::format("The baseline was measured on {}, so a change may be the device's.", old.device);
    if (!old.device.empty() && old.isCold != now.isCold)
        return fmt::format("The baseline was measured with a {} cache, and this with a {} one.",
                           old.isCold ? "cold" : "warm", now.isCold ? "cold" : "warm");
    if (!old.device.empty() && old.isHostTimed != now.isHostTimed)
        return fmt::format(
            "The baseline was timed on the {}'s clock, and this on the {}'s. Measure the baseline again.",
            clockName(old.isHostTimed), clockName(now.isHostTimed));
    return {};
}

} // namespace

bool isBusy(const Benchmark& benchmark)
{
    return benchmark.load && benchmark.load->waiting > HostLoad::busy;
}

void compareWithStored(Benchmark& benchmark, const Benchmark& baseline)
{
    const Comparison comparison(benchmark, baseline);
    const std::string unlike = mismatchText(benchmark, baseline);
    const auto set = [&](Timing& timing, Change change) {
        change.verdict = unlike.empty() ? change.verdict : Verdict::Unclear;
        timing.change = change;
    };
    for (Timing& kernel : benchmark.kernels) {
        if (const Timing* old = findNamed(baseline.kernels, kernel.name))
            set(kernel, comparison.ofKernel(kernel, *old));
    }
    // A lone command is its own total, which is how a fused kernel is compared with the ones that it replaces.
    const bool isLone = baseline.kernels.size() == 1 && baseline.kernels.front().launches == 1;
    const Timing* oldTotal = baseline.total ? &*baseline.total : isLone ? &baseline.kernels.front() : nullptr;
    if (benchmark.total && oldTotal)
        set(*benchmark.total, comparison.ofTotal(*benchmark.total, *oldTotal));

    if (!unlike.empty())
        benchmark.warnings.push_back(unlike);
    else if (!baseline.driver.empty() && baseline.driver != benchmark.driver)
        benchmark.warnings.push_back(fmt::format("The baseline was measured with driver {}, and this with {}.",
                                                 baseline.driver, benchmark.driver));
    if (isBusy(benchmark) || isBusy(baseline))
        benchmark.warnings.emplace_back("The machine was busy, so where it can, the comparison is of processor time. "
                                        "That does not see work which is spread over fewer cores.");
}

Change compareByTurns(std::span<const double> samples, std::span<const double> baseline, std::uint64_t launches,
                      const Benchmark& benchmark)
{
    std::vector<double> ratios;
    ratios.reserve(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i)
        ratios.push_back(logOf(samples[i], baseline[i]));
    const Estimate ratio = estimateMedian(ratios);
    const double usual = (benchmark.load ? cpuDrift : gpuDrift).byTurns;
    const double each = quantile({samples.begin(), samples.end()}, 0.5) / static_cast<double>(launches);
    // With fewer than six samples, even their whole range is not a 95% interval.
    const double few = samples.size() < 6 ? ratio.high - ratio.low : 0;
    return judge({ratio.median, ratio.low, ratio.high}, usual + few + fixedDrift(benchmark, each) / 2, usual);
}

Change settleByProcessor(const Change& byClock, const Measurements& measured, const Benchmark& benchmark)
{
    const std::vector<double>& own = measured.own.processor;
    if (byClock.verdict != Verdict::Unclear || !isBusy(benchmark) || own.empty() || !measured.baseline()
        || measured.baseline()->processor.size() != own.size())
        return byClock;
    const Change change = compareByTurns(own, measured.baseline()->processor, measured.own.commands, benchmark);
    return change.verdict == (byClock.percent > 0 ? Verdict::Slower : Verdict::Faster) ? change : byClock;
}

} // namespace kiln
