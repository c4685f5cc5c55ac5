#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What a benchmark found. docs/benchmarks.md gives the method. Times are in nanoseconds.

namespace kiln {

/// A median and its 95% confidence interval.
struct Estimate
{
    double median = 0, low = 0, high = 0;

    /// Half of the interval's width, as a share of the median.
    double margin() const { return median > 0 ? (high - low) / 2 / median : 0; }
    bool operator==(const Estimate&) const = default;
};

enum class Verdict { Faster, Slower, Same, Unclear };

std::string_view verdictName(Verdict verdict);

/// How a time differs from its baseline's.
struct Change
{
    Verdict verdict = Verdict::Unclear;
    double percent = 0, low = 0, high = 0; ///< positive is slower; the interval allows for drift

    bool operator==(const Change&) const = default;
};

/// What a profile counted in all launches of a kernel: distinct bytes, and FLOPs.
struct KernelWork
{
    double bytes = 0, flops = 0;
};

/// By the names that a benchmark gives the kernels.
using CountedWork = std::map<std::string, KernelWork>;

/// The time of one kernel over all its launches, or of all steps from the first start to the last end.
struct Timing
{
    std::string name;
    std::uint64_t launches = 1; ///< in one sample; every other figure is for one launch, on average
    double bytes = 0, flops = 0; ///< 0 where a launch declares none
    Estimate time;
    std::uint64_t sampleCount = 0;
    std::vector<double> samples; ///< in order; an evenly spaced selection if there are very many
    std::optional<Change> change;
    bool isCounted = false; ///< a profile gave the bytes or the flops that the launch does not declare

    double gigabytesPerSecond() const { return time.median > 0 ? bytes / time.median : 0; }
    double gigaflopsPerSecond() const { return time.median > 0 ? flops / time.median : 0; }
    bool operator==(const Timing&) const = default;
};

enum class StopReason { Tight, Settled, TimeLimit };

std::string_view stopReasonName(StopReason reason);

/// How a CPU device shared the machine.
struct HostLoad
{
    static constexpr double busy = 0.15; ///< a machine counts as busy above this `waiting`

    Estimate processorTime; ///< of all threads, for one sample
    double waiting = 0; ///< the share of time that the threads waited for a processor

    bool operator==(const HostLoad&) const = default;
};

struct Benchmark
{
    std::string device, driver; ///< the device's name, and the driver's version
    bool isCold = false;
    std::vector<Timing> kernels; ///< in the order of their first launches
    std::optional<Timing> total; ///< where a sample has more than one command
    StopReason stopReason = StopReason::TimeLimit;
    double seconds = 0; ///< how long the sampling took
    double timerResolution = 0, launchLatency = 0;
    std::optional<HostLoad> load; ///< on a CPU device
    bool isInterleaved = false; ///< the changes come from samples that alternated with the baseline's
    std::vector<std::string> warnings;
    bool isHostTimed = false;

    bool operator==(const Benchmark&) const = default;
};

/// The value of the JSON field "clock".
constexpr std::string_view clockName(bool isHostTimed)
{
    return isHostTimed ? "host" : "device";
}

/// The warning that goes with every time from a device whose own clock is unreliable.
std::string hostClockWarning(std::string_view device);

/// "41.2 µs ±0.3%"
std::string describe(const Estimate& time);
/// "slower: +18.0% (+16.9% to +19.1%)"
std::string describe(const Change& change);
/// "8.2 µs → 9.7 µs, slower: …", for a timing that has a change, and over all its launches.
std::string describeChange(const Timing& timing);
/// "412 samples in 0.6 s; stopped because the interval is tight."
std::string describeSampling(const Benchmark& benchmark);
/// "1,204 GB/s": three or four digits and the unit.
std::string formatRate(double rate, std::string_view unit);

} // namespace kiln
