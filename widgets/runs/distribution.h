#pragma once

#include "widgets/common/interval.h"

#include <span>
#include <vector>

namespace kiln {

/// Two sets of samples in the same bins.
struct Distribution
{
    Interval range;
    std::vector<double> own, baseline; ///< each bin's share of its set, in percent; empty for an empty set
    std::size_t beyond = 0; ///< the number of `own` samples that are too slow for the range

    double binWidth() const { return (range.high - range.low) / static_cast<double>(own.size()); }
};

/// A few slow samples would squeeze all others into one bin, so the range leaves out those far above the rest. Bins
/// are whole multiples of the timer's `resolution`, which would otherwise make a comb. `own` must not be empty.
Distribution distributionOf(std::span<const double> own, std::span<const double> baseline, double resolution);

} // namespace kiln
