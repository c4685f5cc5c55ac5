#pragma once

#include "core/data/numbers.h"
#include "core/model/results.h"

namespace kiln {

/// Gathers statistics from chunks of a buffer, in any order.
class StatisticsBuilder
{
public:
    /// Figures whose extremes and pivot are exact even for 64-bit integers.
    struct Part
    {
        Figures figures;
        Number min, max, pivot;
    };

    /// Adds one component of the elements, or all components. It uses all cores.
    void add(const Type& type, std::span<const std::byte> elements, std::optional<std::uint32_t> component = {});
    void add(const Part& part);
    Statistics result() const;

private:
    void merge(const StatisticsBuilder& other);

    Statistics m_total;
    std::uint64_t m_finite = 0;
    long double m_sum = 0;
    long double m_mean = 0, m_meanRest = 0; ///< m_meanRest is the rounding error of m_mean
    long double m_squares = 0; ///< the sum of squared distances from the mean
};

} // namespace kiln
