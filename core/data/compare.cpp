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

/// A quick test that a compiler can vectorise. It passes nothing that matches() would not.
template<typename T>
bool areAllClose(const std::byte* actual, const std::byte* expected, std::size_t count, const Tolerance& tolerance)
{
    int misses = 0;
    for (std::size_t i = 0; i < count; ++i) {
        T got{}, wanted{};
        std::memcpy(&got, actual + i * sizeof(T), sizeof(T));
        std::memcpy(&wanted, expected + i * sizeof(T), sizeof(T));
        const double allowed = tolerance.absolute + tolerance.relative * std::abs(double{wanted});
        const double error = std::abs(double{got} - double{wanted}); // NaN or infinite if either number is
        misses |= static_cast<int>(!(error <= std::min(allowed, std::numeric_limits<double>::max())));
    }
    return misses == 0;
}

bool areAllClose(const Type& type, const std::byte* actual, const std::byte* expected, std::size_t count,
                 const Tolerance& tolerance)
{
    const auto areAll = [&](Scalar scalar) {
        return type.components.size() * scalarSize(scalar) == type.size && !type.isAggregate()
            && type.components.front().scalar == scalar;
    };
    const std::size_t numbers = count * type.components.size();
    return (areAll(Scalar::Float) && areAllClose<float>(actual, expected, numbers, tolerance))
        || (areAll(Scalar::Double) && areAllClose<double>(actual, expected, numbers, tolerance));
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
        constexpr std::uint64_t block = 1024;
        for (std::uint64_t start = first; start < first + length; start += block) {
            const std::uint64_t end = std::min(start + block, first + length);
            if (areAllClose(type, &actual[start * type.size], &expected[start * type.size], end - start, tolerance))
                continue;
            for (std::uint64_t i = start; i < end; ++i) {
                if (!matches(type, &actual[i * type.size], &expected[i * type.size], tolerance) && mismatches++ == 0)
                    earliest = i;
            }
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
    return {.relative = has(Scalar::BFloat16) ? 8 * relative.ofHalf // It has three bits fewer.
                      : has(Scalar::Half)     ? relative.ofHalf
                      : has(Scalar::Float)    ? relative.ofFloat
                      : has(Scalar::Double)   ? relative.ofDouble
                                              : 0};
}

} // namespace kiln
