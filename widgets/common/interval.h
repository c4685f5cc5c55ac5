#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace kiln {

/// A range of an axis. No function here computes `high - low`, which overflows for the widest data.
struct Interval
{
    double low = 0, high = 1;

    double at(double fraction) const
    {
        constexpr double most = std::numeric_limits<double>::max();
        return std::clamp(std::lerp(low, high, fraction), -most, most);
    }
    double halfLength() const { return high / 2 - low / 2; }
    double fractionOf(double value) const { return (value / 2 - low / 2) / halfLength(); }
    double magnitude() const { return std::max(std::abs(low), std::abs(high)); }

    Interval part(double from, double to) const { return {at(from), at(to)}; }
    Interval padded(double fraction) const { return part(-fraction, 1 + fraction); }
    Interval moved(double fraction) const { return part(fraction, 1 + fraction); }
    /// Keeps the point at the fraction `about` in place. Zooming stops at the limits of a double.
    Interval zoomed(double factor, double about) const
    {
        const Interval next = part(about - about / factor, about + (1 - about) / factor);
        return next.isDivisible() ? next : *this;
    }

    /// Whether doubles can tell enough positions in the interval apart to draw it.
    bool isDivisible() const { return halfLength() > std::max(magnitude() * 1e-14, 1e-300); }
    /// Returns the interval if it is divisible, and otherwise a divisible one around it.
    Interval divisible() const
    {
        if (isDivisible())
            return *this;
        constexpr double most = std::numeric_limits<double>::max();
        const double margin = magnitude() == 0 ? 1 : std::max(magnitude() * (low == high ? 0.1 : 2e-14), 2e-300);
        return {std::max(low - margin, -most), std::min(high + margin, most)};
    }

    bool operator==(const Interval&) const = default;
};

} // namespace kiln
