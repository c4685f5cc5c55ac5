#pragma once

#include "core/model/tuning.h"

// What a search's results come to, in figures and in words.

namespace kiln {

/// Finalists first, then the other right variants by time, then the rest by status.
bool ranksBefore(const VariantResult& a, const VariantResult& b);
std::vector<const VariantResult*> ranking(const Search& search);
/// Null if no variant is right.
const VariantResult* bestOf(const Search& search);

/// Whether the final found no variant faster than the untuned one.
bool isUntunedAsGood(const Search& search);

/// An axis's values, or "1–64" and so on where it has so many that neighbours must go together.
std::vector<std::string> bandsOf(const TuneAxis& axis);

/// The variants that share a band, or a pair of bands.
struct VariantGroup
{
    std::uint64_t tried = 0, right = 0;
    const VariantResult* best = nullptr;
    double median = 0; ///< of the right ones' times
};

/// What choosing a param's value is worth, when all others are chosen well.
struct ParamEffect
{
    std::size_t axis = 0;
    std::vector<VariantGroup> groups; ///< by band
    double spread = 1; ///< the slowest group's best time over the fastest's
};

/// The largest first.
std::vector<ParamEffect> effectsOf(const Search& search);
/// By the two axes' bands.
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
/// The winner, how it compares with the untuned variant, and any tie. Empty if no variant is right.
std::string describeWinner(const Search& search);
/// Names every point that has no time, and gives the reasons of the first few. It has the first one's status.
Outcome failuresOf(const Sweep& sweep);

} // namespace kiln
