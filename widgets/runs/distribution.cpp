#include "widgets/runs/distribution.h"

namespace kiln {
namespace {

/// From the fastest sample to the slowest one that is no outlier.
Interval bulkOf(std::span<const double> samples)
{
    std::vector<double> sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted);
    const double tenth = sorted[sorted.size() / 10], ninetieth = sorted[(sorted.size() - 1) * 9 / 10];
    return {sorted.front(), *(std::ranges::upper_bound(sorted, ninetieth + 1.5 * (ninetieth - tenth)) - 1)};
}

} // namespace

Distribution distributionOf(std::span<const double> own, std::span<const double> baseline, double resolution)
{
    Interval bulk = bulkOf(own);
    if (!baseline.empty()) {
        const Interval other = bulkOf(baseline);
        bulk = {std::min(bulk.low, other.low), std::max(bulk.high, other.high)};
    }
    const double wanted = std::clamp(2 * std::sqrt(static_cast<double>(own.size() + baseline.size())), 8.0, 60.0);
    const double step = std::max({resolution, bulk.magnitude() * 1e-6, 1e-3});
    const double width = std::max(std::ceil((bulk.high - bulk.low) / wanted / step), 1.0) * step;
    // With an empty bin at each end. Times in whole steps fall inside a bin, and never on its edge.
    const double low = bulk.low - step / 2 - width;
    const double bins = std::floor((bulk.high - low) / width) + 2;

    Distribution distribution{{low, low + bins * width}};
    const auto count = [&](std::span<const double> samples, std::vector<double>& shares) {
        std::size_t beyond = 0;
        shares.resize(samples.empty() ? 0 : static_cast<std::size_t>(bins));
        for (const double sample : samples) {
            if (const double bin = std::floor((sample - low) / width); bin < bins)
                shares[static_cast<std::size_t>(bin)] += 100.0 / static_cast<double>(samples.size());
            else
                ++beyond;
        }
        return beyond;
    };
    distribution.beyond = count(own, distribution.own);
    count(baseline, distribution.baseline);
    return distribution;
}

} // namespace kiln
