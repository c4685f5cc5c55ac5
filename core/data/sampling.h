#pragma once

#include "core/model/trial.h"

// The statistics of a benchmark's samples. docs/benchmarks.md gives the rules in words.

namespace kiln {

/// Interpolates between neighbouring values. `values` must not be empty.
double quantile(std::vector<double> values, double share);

/// `samples` are in the order that they were taken, and there is at least one.
Estimate estimateMedian(std::span<const double> samples);

enum class TrialVerdict { GoOn, Enough, Drop };

/// Judges a variant by its samples so far, which took `seconds` to collect.
TrialVerdict judgeTrial(std::span<const double> samples, double seconds, const SampleBudget& budget);

/// Decides when a benchmark has enough samples.
class StoppingRule
{
public:
    /// A CPU's speed varies more slowly than a GPU's, so a CPU is sampled for longer.
    explicit StoppingRule(bool isCpu)
        : m_nextLook(isCpu ? 1.0 : 0.5)
    {
    }

    /// Call it after each sample; most calls cost nothing.
    std::optional<StopReason> judge(const std::vector<const SampleSet*>& sets, double seconds);

private:
    double m_nextLook; ///< in seconds
};

/// The median of the different magnitudes, so that a mask's or a sentinel's counts once. 0 if there are none.
double typicalMagnitude(std::vector<double> magnitudes);

} // namespace kiln
