#include "core/data/sampling.h"

#include <cmath>
#include <numbers>

namespace kiln {
namespace {

constexpr double timeLimit = 5; // seconds
constexpr std::size_t fewestSamples = 3; // even at the time limit
constexpr std::size_t mostBlocks = 10;

double medianOf(std::span<const double> samples)
{
    return quantile({samples.begin(), samples.end()}, 0.5);
}

/// Estimates half of an interval for the median, from how much the medians of consecutive blocks differ.
double wanderOf(std::span<const double> samples)
{
    // Student's t at 97.5%, by degrees of freedom.
    constexpr std::array<double, mostBlocks> t{0, 12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26};
    const std::size_t blocks = std::min(samples.size(), mostBlocks);
    if (blocks < 2)
        return 0;
    std::vector<double> medians;
    for (std::size_t i = 0; i < blocks; ++i) {
        const std::size_t first = samples.size() * i / blocks;
        medians.push_back(medianOf(samples.subspan(first, samples.size() * (i + 1) / blocks - first)));
    }
    // The quartiles, 1.349 deviations apart, are used so that one disturbed block does not decide the estimate.
    const double deviation = (quantile(medians, 0.75) - quantile(medians, 0.25)) / 1.349;
    return t[blocks - 1] * deviation * std::sqrt(std::numbers::pi / 2 / static_cast<double>(blocks));
}

bool isTight(std::span<const double> samples)
{
    return samples.size() >= 10 && estimateMedian(samples).margin() <= 0.005;
}

/// Whether the second half of the samples has moved neither the median nor the spread.
bool hasSettled(std::span<const double> samples)
{
    if (samples.size() < 100)
        return false;
    const auto summary = [&](std::size_t count) {
        const std::vector<double> part(samples.begin(), samples.begin() + static_cast<std::ptrdiff_t>(count));
        return std::pair{quantile(part, 0.5), quantile(part, 0.75) - quantile(part, 0.25)};
    };
    const auto [median, spread] = summary(samples.size());
    for (const std::size_t quarters : {2, 3}) {
        const auto [earlierMedian, earlierSpread] = summary(samples.size() * quarters / 4);
        if (std::abs(earlierMedian - median) > 0.01 * median || std::abs(earlierSpread - spread) > 0.1 * spread)
            return false;
    }
    return true;
}

} // namespace

double quantile(std::vector<double> values, double share)
{
    const double position = share * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
    std::ranges::nth_element(values, below);
    const double above = below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    return std::lerp(*below, above, position - std::floor(position));
}

// The ranks give an interval that assumes no distribution, but does assume independent samples. Clock speeds and other
// programs make samples drift together, so the blocks' interval is used where it is wider.
Estimate estimateMedian(std::span<const double> samples)
{
    const std::vector<double> all(samples.begin(), samples.end());
    const double median = quantile(all, 0.5);
    const double reach = std::min(1.1 / std::sqrt(static_cast<double>(all.size())), 0.5);
    const double wander = wanderOf(samples);
    const auto [least, most] = std::ranges::minmax(all);
    return {median, std::max(std::min(quantile(all, 0.5 - reach), median - wander), least),
            std::min(std::max(quantile(all, 0.5 + reach), median + wander), most)};
}

TrialVerdict judgeTrial(std::span<const double> samples, double seconds, const SampleBudget& budget)
{
    if (samples.size() >= budget.most)
        return TrialVerdict::Enough;
    if (samples.empty())
        return TrialVerdict::GoOn;
    // A disturbance only ever adds time, so the shortest sample decides. A long one is not worth repeating.
    const double shortest = std::ranges::min(samples);
    const bool isHopeless = shortest > 3 * budget.cutoff && shortest > 1e7;
    if (budget.cutoff > 0 && shortest > budget.cutoff && (samples.size() >= fewestSamples || isHopeless))
        return TrialVerdict::Drop;
    return samples.size() >= budget.fewest && (seconds >= budget.seconds || isTight(samples)) ? TrialVerdict::Enough
                                                                                              : TrialVerdict::GoOn;
}

std::optional<StopReason> StoppingRule::judge(const std::vector<const SampleSet*>& sets, double seconds)
{
    if (seconds < m_nextLook || sets.front()->total.size() < fewestSamples)
        return {};
    m_nextLook = std::min(seconds + 0.25, timeLimit);
    std::vector<std::span<const double>> series;
    for (const SampleSet* set : sets) {
        // A kernel with under a hundredth of the time is not worth waiting for.
        const double total = medianOf(series.emplace_back(set->total));
        for (const std::vector<double>& kernel : set->kernels) {
            if (medianOf(kernel) > 0.01 * total)
                series.emplace_back(kernel);
        }
    }
    if (std::ranges::all_of(series, isTight))
        return StopReason::Tight;
    if (seconds >= 2 && std::ranges::all_of(series, [](auto one) { return isTight(one) || hasSettled(one); }))
        return StopReason::Settled;
    return seconds >= timeLimit ? std::optional(StopReason::TimeLimit) : std::nullopt;
}

double typicalMagnitude(std::vector<double> magnitudes)
{
    std::ranges::sort(magnitudes);
    magnitudes.erase(std::ranges::unique(magnitudes).begin(), magnitudes.end());
    return magnitudes.empty() ? 0 : magnitudes[(magnitudes.size() - 1) / 2];
}

} // namespace kiln
