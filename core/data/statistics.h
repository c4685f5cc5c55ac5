#pragma once

#include "core/model/results.h"

#include <span>

namespace kiln {

/// Gathers a buffer's statistics from its chunks.
class StatisticsBuilder
{
public:
    void add(const Type& type, std::span<const std::byte> elements);
    Statistics result() const;

private:
    template<typename T>
    void addComponent(std::span<const std::byte> elements, std::size_t offset, std::size_t stride);

    Statistics m_total;
    std::uint64_t m_finite = 0;
    double m_squares = 0; ///< of the distances from the mean
};

} // namespace kiln
