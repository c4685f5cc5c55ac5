#pragma once

#include "core/model/results.h"

// What a worker does with one variant of a search. Times are in nanoseconds.

namespace kiln {

/// How long to sample a variant.
struct SampleBudget
{
    std::uint32_t fewest = 0, most = 0; ///< bounds on the number of samples
    double seconds = 0; ///< after this time, `fewest` samples are enough
    double cutoff = 0; ///< a variant that stays slower than this is dropped; 0 drops none
};

/// One pass over the steps, which warms up and may be verified, and then the samples.
struct Trial
{
    enum class Task {
        Verify, ///< by the plan's checks or, if it has none, against the reference
        SetReference, ///< keep the outputs
        OnlyTime,
    };

    Plan plan;
    Task task = Task::Verify;
    SampleBudget budget{};
    std::optional<std::uint32_t> launch{}; ///< the one to time, in place of all steps
    std::optional<Tolerance> tolerance{}; ///< against the reference; by default, one for each field's type and size
};

/// How one output was compared with the reference.
struct OutputComparison
{
    std::string buffer;
    bool isCompared = false; ///< it has as many numbers as the reference's
    bool isBlank = false; ///< the reference has nothing but zeros and NaNs
    std::optional<Tolerance> tolerance{}; ///< absent where its fields have different ones
};

struct TrialResult
{
    std::vector<CheckResult> checks; ///< against the reference, only for outputs that can be compared
    std::vector<Finding> overruns;
    std::vector<double> samples; ///< none for a wrong variant
    bool wasDropped = false;
    std::vector<OutputComparison> comparisons;
    std::vector<std::string> changedInputs; ///< buffers that were written although every kernel takes them as const
    bool isHostTimed = false;

    bool isRight() const { return overruns.empty() && std::ranges::all_of(checks, &CheckResult::passed); }
};

} // namespace kiln
