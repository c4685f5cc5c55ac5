#pragma once

#include "core/model/benchmark.h"
#include "core/model/findings.h"
#include "core/model/plan.h"

namespace kiln {

/// How far a buffer's floating-point numbers are from the expected ones, where all are close.
struct NarrowMiss
{
    static constexpr int lowestDecade = -16;

    std::uint64_t exact = 0;
    /// By relative error: counts[i] is for 10^(lowestDecade + i) up to ten times that. The two ends take all beyond.
    std::array<std::uint64_t, 1 - lowestDecade> counts{};
    double largestAbsolute = 0, largestRelative = 0;
    double typical = 0; ///< about the median magnitude of the expected numbers that were missed
    double epsilon = 0; ///< of the least precise type
    Tolerance offered; ///< It passes, with a margin.
};

struct CheckResult
{
    std::string buffer;
    std::uint64_t count = 0;
    std::uint64_t mismatches = 0; ///< in elements
    std::uint64_t firstIndex = 0;
    std::string actual, expected; ///< at the first mismatch
    bool isUnwritten = false; ///< the mismatches are elements that matched only by staying zero
    bool hasZeros = false; ///< set only if the check rejects unwritten elements
    std::optional<NarrowMiss> narrowMiss{};

    bool passed() const { return mismatches == 0; }
};

/// Statistics of every number in a buffer. The first four cover only finite numbers, and are NaN if there are none.
struct Statistics
{
    Number min, max;
    double mean = 0, deviation = 0;
    std::uint64_t nan = 0, infinite = 0, zero = 0;
};

/// A buffer after a run, under the name that it has then. Its contents stay in the worker.
struct BufferResult
{
    BufferLayout layout;
    bool isOutput = false;
    Bytes head; ///< an output's first elements, so that there is something to show at once
    bool hasPrevious = false; ///< the worker also holds the previous run's version, with the same layout
    /// The comparison's tolerance, if the worker also holds another device's version of the buffer.
    std::optional<Tolerance> otherDevice{};
};

/// What each sample of a benchmark took, in nanoseconds.
struct SampleSet
{
    std::vector<std::vector<double>> kernels; ///< by the number that kernelNumbers() gives: all its launches together
    std::vector<double> total; ///< from the first start to the last end
    std::vector<double> processor; ///< the time of all the worker's threads; only on a CPU device
    std::uint64_t commands = 0; ///< in one sample
};

struct RivalSamples
{
    std::optional<SampleSet> samples; ///< as many as the run's own, and taken by turns with them
    std::string failure; ///< why there are none
};

struct Measurements
{
    const SampleSet* baseline() const { return rivals.empty() || !rivals[0].samples ? nullptr : &*rivals[0].samples; }

    SampleSet own;
    std::vector<RivalSamples> rivals; ///< one for each of Sampling::rivals
    StopReason stopReason = StopReason::TimeLimit;
    double seconds = 0;
    double timerResolution = 0, launchLatency = 0;
    double waiting = 0; ///< see HostLoad
};

struct RunResult
{
    std::uint64_t id = 0; ///< names this run in requests for its data
    std::vector<EventLabel> labels; ///< the plan's, then those of Kiln's own transfers
    std::vector<Event> events; ///< in the order that they were queued
    std::vector<BufferResult> buffers;
    std::vector<CheckResult> checks;
    std::uint64_t generatedBytes = 0; ///< of inputs and expected values that had to be computed for this run
    std::vector<HostSpan> host; ///< in order, and none overlaps another
    std::optional<Measurements> measurements; ///< of a benchmark; the other fields describe its last sample
    std::vector<Finding> overruns{}; ///< what the guards around the buffers caught
    bool isHostTimed = false; ///< the device's clock is unreliable, so the events have the host's times
};

/// The progress of a run.
struct RunProgress
{
    enum class Phase { Writing, Launching, Reading };

    Phase phase = Phase::Writing;
    std::optional<std::uint32_t> launch; ///< the oldest one that has not finished
    std::uint64_t finished = 0; ///< launches so far
    std::optional<std::uint64_t> samples; ///< so far, in a benchmark

    bool operator==(const RunProgress&) const = default;
};

/// The total time of a launch, over all its repetitions.
struct LaunchTime
{
    std::uint64_t count = 0;
    std::int64_t total = 0, median = 0, shortest = 0, longest = 0;
};

/// By launch number.
std::vector<LaunchTime> launchTimes(const RunResult& result);

/// "y: 10 of 1,000 elements differ; the first is [990], which is 1981 and should be 0."
std::string describe(const CheckResult& check);

/// Gives each range of relative errors that a miss has, from "exact" up, with its count.
std::vector<std::pair<std::string, std::uint64_t>> errorRanges(const NarrowMiss& miss);
/// Says why the offered tolerance is reasonable, and what it is.
std::string describe(const NarrowMiss& miss);

/// A statistic: an integer in full, anything else to seven digits.
std::string formatFigure(const Number& figure);

/// The notice that follows printf output which was cut at the limit.
std::string outputCutNotice();

} // namespace kiln
