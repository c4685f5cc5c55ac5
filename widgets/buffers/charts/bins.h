#pragma once

#include "widgets/common/interval.h"

#include <QString>

#include <cstdint>

namespace kiln {

/// A histogram's equal bins.
struct Bins
{
    Interval range;
    std::uint32_t count = 1;
    /// Each bin holds the same number of integers. The edges then lie halfway between two, where no rounding matters.
    bool isWhole = false;

    Interval bin(std::uint32_t index) const;
    /// "3", "4 to 7" or "0.25 to 0.5"
    QString textOf(std::uint32_t index) const;
};

/// Returns at most `most` bins that cover `range`. With `most` at 0, the number of bins is chosen freely.
Bins chooseBins(const Interval& range, std::uint32_t most, bool isInteger);

} // namespace kiln
