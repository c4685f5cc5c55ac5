#pragma once

#include "core/model/benchmark.h"
#include "core/model/error.h"

// What a search or a sweep found. docs/tuning.md gives the method. Times are in nanoseconds unless they say otherwise.

namespace kiln {

/// A param, or one dimension of a launch's local size, and the values to try.
struct TuneAxis
{
    std::string name;
    std::vector<std::string> values; ///< numbers are evaluated
    bool isText = false;
    std::optional<std::uint32_t> dimension{}; ///< set for a local size's dimension that is not a param

    bool operator==(const TuneAxis&) const = default;
};

struct SpaceSize
{
    double combinations = 0;
    double variants = 0; ///< those that meet the conditions
    bool isExact = true; ///< or estimated from a sample
};

enum class Strategy { Exhaustive, Random, Guided };

constexpr std::array<std::string_view, 3> strategyNames{"exhaustive", "random", "guided"};

/// A variant's rank after the finalists have been measured again.
enum class FinalRank { None, Finalist, Tied, Best };

struct VariantResult
{
    std::vector<std::string> values; ///< by axis
    Outcome outcome{};
    Estimate time{}; ///< of a correct variant; a finalist's is the repeated measurement
    std::vector<double> samples{};
    bool wasDropped = false; ///< dropped after a few samples for being clearly slow
    bool isResumed = false; ///< an earlier search measured it
    FinalRank finalRank = FinalRank::None;
    double bytes = 0, flops = 0; ///< of what is timed; 0 unless each launch declares them
    std::optional<std::uint64_t> registers{};
    double buildSeconds = 0;
    double atSeconds = 0; ///< the search's elapsed time when this result arrived
    std::int64_t timestamp = 0; ///< in seconds since 1970
    bool isHostTimed = false;

    bool ok() const { return outcome.ok(); }
    /// Fewer than three samples say nothing about their spread.
    bool hasInterval() const { return samples.size() >= 3; }
    double gigabytesPerSecond() const { return time.median > 0 ? bytes / time.median : 0; }
    double gigaflopsPerSecond() const { return time.median > 0 ? flops / time.median : 0; }
};

struct Search
{
    Outcome outcome;
    std::string device, driver;
    std::vector<TuneAxis> axes;
    std::optional<std::uint32_t> launch; ///< whose local size is tuned
    std::string kernel; ///< of that launch
    SpaceSize size;
    Strategy strategy = Strategy::Exhaustive;
    std::uint64_t seed = 0;
    std::uint64_t planned = 0; ///< variants; 0 if only time limits them
    std::string verification; ///< a sentence on what the variants are verified against
    std::optional<VariantResult> untuned; ///< also among the results, if it lies in the space
    std::vector<VariantResult> results; ///< in the order that they came
    std::vector<std::string> notes;
    std::uint64_t builds = 0, workers = 0;
    double seconds = 0; ///< includes the time of a search that it resumed
};

struct SweepLine
{
    std::string label;
    std::string device;
    std::vector<VariantResult> points; ///< each has one value, the size
};

struct Sweep
{
    Outcome outcome;
    TuneAxis axis;
    std::vector<SweepLine> lines;
    std::vector<std::string> notes;
};

} // namespace kiln
