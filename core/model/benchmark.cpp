#include "core/model/benchmark.h"

#include "core/model/text.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace kiln {

std::string_view verdictName(Verdict verdict)
{
    constexpr std::array names{"faster", "slower", "same", "unclear"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::string_view stopReasonName(StopReason reason)
{
    constexpr std::array names{"tight", "settled", "time_limit"};
    return names.at(static_cast<std::size_t>(reason));
}

std::string hostClockWarning(std::string_view device)
{
    return fmt::format("{} reports false event times, so Kiln ran one command at a time and timed it on the host's "
                       "clock. Each time includes the cost of a launch and a wait.",
                       device);
}

std::string describe(const Estimate& time)
{
    // The margin is rounded up, since ±0.0% would claim too much.
    return fmt::format("{} ±{:.1f}%", formatDuration(time.median), std::max(std::ceil(time.margin() * 1000), 1.0) / 10);
}

std::string describe(const Change& change)
{
    return fmt::format("{}: {:+.1f}% ({:+.1f}% to {:+.1f}%)", verdictName(change.verdict), change.percent, change.low,
                       change.high);
}

std::string describeChange(const Timing& timing)
{
    const double now = timing.time.median * static_cast<double>(std::max<std::uint64_t>(timing.launches, 1));
    const Change& change = timing.change.value();
    return fmt::format("{} → {}, {}", formatDuration(now / std::max(1 + change.percent / 100, 1e-9)),
                       formatDuration(now), describe(change));
}

std::string describeSampling(const Benchmark& benchmark)
{
    constexpr std::array reasons{"the interval is tight", "the noise has settled", "the time ran out"};
    const std::uint64_t count = benchmark.total           ? benchmark.total->sampleCount
                              : benchmark.kernels.empty() ? 0
                                                          : benchmark.kernels.front().sampleCount;
    return fmt::format("{}{} in {:.1f} s; stopped because {}.", plural(count, "sample"),
                       benchmark.isCold ? " with a cold cache" : "", benchmark.seconds,
                       reasons.at(static_cast<std::size_t>(benchmark.stopReason)));
}

std::string formatRate(double rate, std::string_view unit)
{
    return rate >= 999.5 && rate < 1e18 ? fmt::format("{} {}", formatCount(std::llround(rate)), unit)
                                        : fmt::format("{:.3g} {}", rate, unit);
}

} // namespace kiln
