#include "core/data/compare.h"

#include "core/data/deviation.h"

#include <cstring>

namespace kiln {
namespace {

bool matches(const Type& type, const std::byte* actual, const std::byte* expected, const Tolerance& tolerance)
{
    return std::ranges::all_of(type.components, [&](const Component& component) {
        return visitScalar(component.scalar, [&]<typename T>(T got) {
            T wanted{};
            std::memcpy(&got, actual + component.offset, sizeof(T));
            std::memcpy(&wanted, expected + component.offset, sizeof(T));
            return deviationOf(got, wanted).isWithin(tolerance);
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
