#include "core/data/compare.h"

#include "core/data/ordinal.h"

#include <cmath>
#include <cstring>

namespace kiln {
namespace {

template<typename T>
bool matches(T actual, T expected, const Tolerance& tolerance)
{
    const auto wanted = static_cast<double>(expected);
    Int128 steps = 0;
    double distance = 0;
    if constexpr (std::is_integral_v<T>) {
        steps = Int128{std::max(actual, expected)} - std::min(actual, expected);
        distance = static_cast<double>(steps);
    } else {
        const auto got = static_cast<double>(actual);
        if (!std::isfinite(got) || !std::isfinite(wanted))
            return got == wanted || (std::isnan(got) && std::isnan(wanted));
        steps = Int128{ordinal(std::max(actual, expected))} - ordinal(std::min(actual, expected));
        distance = std::abs(got - wanted);
    }
    return steps <= tolerance.ulp || distance <= tolerance.absolute + tolerance.relative * std::abs(wanted);
}

bool matches(const Type& type, const std::byte* actual, const std::byte* expected, const Tolerance& tolerance)
{
    return std::ranges::all_of(type.components, [&](const Component& component) {
        return visitScalar(component.scalar, [&]<typename T>(T got) {
            T wanted{};
            std::memcpy(&got, actual + component.offset, sizeof(T));
            std::memcpy(&wanted, expected + component.offset, sizeof(T));
            return matches(got, wanted, tolerance);
        });
    });
}

} // namespace

void compare(const Type& type, std::span<const std::byte> actual, std::span<const std::byte> expected,
             const Tolerance& tolerance, CheckResult& result)
{
    const bool identical = actual.empty() || std::memcmp(actual.data(), expected.data(), actual.size()) == 0;
    for (std::size_t at = 0; !identical && at < actual.size(); at += type.size) {
        if (!matches(type, &actual[at], &expected[at], tolerance) && result.mismatches++ == 0) {
            result.firstIndex = result.count + at / type.size;
            result.actual = formatElement(type, &actual[at]);
            result.expected = formatElement(type, &expected[at]);
        }
    }
    result.count += actual.size() / type.size;
}

} // namespace kiln
