#include "core/data/compare.h"

#include "core/data/deviation.h"
#include "core/data/parallel.h"

#include <cstring>
#include <mutex>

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
    const std::uint64_t count = actual.size() / type.size;
    std::mutex mutex;
    inParallel(identical ? 0 : count, type.size, [&](std::uint64_t first, std::uint64_t length) {
        std::uint64_t mismatches = 0, earliest = 0;
        for (std::uint64_t i = first; i < first + length; ++i) {
            if (!matches(type, &actual[i * type.size], &expected[i * type.size], tolerance) && mismatches++ == 0)
                earliest = i;
        }
        const std::scoped_lock lock(mutex);
        if (mismatches > 0 && (result.passed() || result.count + earliest < result.firstIndex)) {
            result.firstIndex = result.count + earliest;
            result.actual = formatElement(type, &actual[earliest * type.size]);
            result.expected = formatElement(type, &expected[earliest * type.size]);
        }
        result.mismatches += mismatches;
    });
    result.count += count;
}

Tolerance toleranceByType(const BufferLayout& layout, const RelativeTolerances& relative)
{
    if (layout.image && fullScale(layout.image->format) != 1)
        return {.ulp = 1};
    const auto has = [&](Scalar scalar) {
        return std::ranges::count(layout.type.components, scalar, &Component::scalar) > 0;
    };
    return {.relative = has(Scalar::Half)   ? relative.ofHalf
                      : has(Scalar::Float)  ? relative.ofFloat
                      : has(Scalar::Double) ? relative.ofDouble
                                            : 0};
}

} // namespace kiln
