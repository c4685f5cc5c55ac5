#pragma once

#include "core/data/ordinal.h"
#include "core/model/plan.h"

#include <cmath>

namespace kiln {

static_assert(std::numeric_limits<long double>::digits >= 64, "It must hold every scalar exactly.");

inline long double exactly(const Number& number)
{
    if (!number.isInteger())
        return number.real();
    return number.integer() < 0 ? static_cast<long double>(static_cast<std::int64_t>(number.integer()))
                                : static_cast<long double>(static_cast<std::uint64_t>(number.integer()));
}

/// How a number differs from the expected one. It has no initialisers, so an array of these is free to declare.
struct Deviation
{
    double difference; ///< 0 if the two are equal or both NaN
    double expected;
    std::uint64_t steps;
    bool isFinite; ///< both numbers are finite

    bool isWithin(const Tolerance& tolerance) const
    {
        if (!isFinite)
            return difference == 0;
        return steps <= tolerance.ulp
            || std::abs(difference) <= tolerance.absolute + tolerance.relative * std::abs(expected);
    }
};

template<typename T>
Deviation deviationOf(T actual, T expected)
{
    const auto wanted = static_cast<double>(expected);
    const auto stepsBetween = [](auto a, auto b) {
        const std::uint64_t signs = -std::uint64_t{a < b}; // negates without a branch, which would be unpredictable
        return ((static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b)) ^ signs) - signs;
    };
    if constexpr (std::is_integral_v<T>) {
        const std::uint64_t steps = stepsBetween(actual, expected);
        return {actual < expected ? -static_cast<double>(steps) : static_cast<double>(steps), wanted, steps, true};
    } else {
        const auto got = static_cast<double>(actual);
        if (!std::isfinite(got) || !std::isfinite(wanted))
            return {got == wanted || (std::isnan(got) && std::isnan(wanted)) ? 0 : got - wanted, wanted, 0, false};
        return {got - wanted, wanted, stepsBetween(ordinal(actual), ordinal(expected)), true};
    }
}

} // namespace kiln
