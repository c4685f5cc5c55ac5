#pragma once

#include "core/model/tuning.h"

// These functions summarise a search's results, in figures and in words.

namespace kiln {

/// Ranks finalists first, then the other correct variants by time, then the rest by status.
bool ranksBefore(const VariantResult& a, const VariantResult& b);
std::vector<const VariantResult*> ranking(const Search& search);
/// Returns null if no variant is correct.
const VariantResult* bestOf(const Search& search);

/// Whether measuring the finalists again found no variant faster than the untuned one.
bool isUntunedAsGood(const Search& search);

/// Returns an axis's bands: its values, or ranges such as "1–64" if it has too many values to show each.
std::vector<std::string> bandsOf(const TuneAxis& axis);

/// The variants that share a band, or a pair of bands.
struct VariantGroup
{
    std::uint64_t tried = 0, right = 0;
    const VariantResult* best = nullptr;
    double median = 0; ///< of the correct variants' times
};

/// How much a param's value matters when all other params are chosen well.
struct ParamEffect
{
    std::size_t axis = 0;
    std::vector<VariantGroup> groups; ///< by band
    double spread = 1; ///< the slowest group's best time over the fastest's
};

/// Returns the effects with the largest first.
std::vector<ParamEffect> effectsOf(const Search& search);
/// The result is indexed by the bands of the two axes.
std::vector<std::vector<VariantGroup>> gridOf(const Search& search, std::size_t rowAxis, std::size_t columnAxis);

/// "TILE = 16, WPT = 4"
std::string describe(const std::vector<TuneAxis>& axes, const VariantResult& variant);
/// "740 variants, of 1,152 combinations"
std::string describe(const SpaceSize& size);
/// "41.2 µs ±0.3%", or the time alone where there are too few samples for an interval.
std::string describeTime(const VariantResult& variant);
/// "12.4 GB/s, 3.1 GFLOP/s", as far as they are known.
std::string describeRates(const VariantResult& variant);
/// "best", "tie", "dropped", "wrong", "not built", …
std::string_view shortVerdict(const VariantResult& variant);
/// "212 of 740 variants in 12 s (guided): 3 wrong, 1 crashed."
std::string describeProgress(const Search& search);
/// The winner, how it compares with the untuned variant, and any tie. Empty if no variant is correct.
std::string describeWinner(const Search& search);
/// Names every point that has no time, and gives the reasons of the first few. The status is the first failure's.
Outcome failuresOf(const Sweep& sweep);

} // namespace kiln
