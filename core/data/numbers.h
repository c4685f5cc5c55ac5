#pragma once

#include "core/model/types.h"

#include <array>
#include <span>

// The inner loops of all scans. Numbers of any type become doubles a block at a time, so that each loop exists once and
// works in the first-level cache.

namespace kiln {

constexpr std::size_t blockLength = 1024;
using Block = std::array<double, blockLength>;

/// Numbers of one type, evenly spaced.
struct Column
{
    const std::byte* start = nullptr;
    std::size_t stride = 0;
    std::size_t count = 0;
    Scalar scalar = Scalar::Float;

    Column part(std::size_t first, std::size_t most) const
    {
        return {start + first * stride, stride, std::min(most, count - first), scalar};
    }
};

Column columnOf(const Type& type, std::size_t component, std::span<const std::byte> elements);
/// Whether the type is nothing but numbers of one scalar type.
bool isDense(const Type& type);

/// Converts a column of at most one block of numbers to doubles.
std::span<const double> load(const Column& column, Block& into);

/// Calls `use(column)` with blocks that together hold one component of the elements, or all.
template<typename Use>
void forEachBlock(const Type& type, std::optional<std::uint32_t> component, std::span<const std::byte> elements,
                  Use&& use)
{
    const std::size_t count = elements.size() / type.size;
    if (!component && isDense(type)) {
        const Scalar scalar = type.components.front().scalar;
        const Column all{elements.data(), scalarSize(scalar), count * type.components.size(), scalar};
        for (std::size_t first = 0; first < all.count; first += blockLength)
            use(all.part(first, blockLength));
        return;
    }
    const std::size_t end = component ? *component + 1 : type.components.size();
    for (std::size_t first = 0; first < count; first += blockLength) {
        for (std::size_t c = component.value_or(0); c < end; ++c)
            use(columnOf(type, c, elements).part(first, blockLength));
    }
}

/// The sums are of distances from `pivot`, one of the numbers, so that a large mean costs the deviation no precision.
struct Figures
{
    double min = 0, max = 0, pivot = 0, sum = 0, squares = 0; ///< of the finite numbers
    std::uint64_t finite = 0, nan = 0, infinite = 0, zero = 0;
};

Figures figuresOf(std::span<const double> numbers);

/// Quicker than figuresOf(), but absent if any number is NaN or infinite. There must be a number.
std::optional<std::pair<double, double>> finiteRangeOf(std::span<const double> numbers);

/// The value that one cell of a tile accumulates for a block of elements.
struct Cell
{
    double plain = 0; ///< a sum, or the number that is farthest from zero
    double wild = 0; ///< NaN, an infinity, or the part of a sum that would overflow, times `wildScale`

    static constexpr double wildScale = 0x1p-64;
};
/// These functions add each group of `step` numbers to the next of `cells`. The first group has only `head` numbers.
void addToSums(std::span<const double> numbers, std::uint64_t head, std::uint64_t step, Cell* cells);
void addToExtremes(std::span<const double> numbers, std::uint64_t head, std::uint64_t step, Cell* cells);

/// Bins of equal width, of which the last includes `high`. Three extra bins follow them.
struct Bins
{
    double low = 0, high = 1;
    std::int32_t count = 1;

    std::int32_t below() const { return count; }
    std::int32_t above() const { return count + 1; }
    std::int32_t notFinite() const { return count + 2; }
};
using BinBlock = std::array<std::int32_t, blockLength>;
void sortIntoBins(const Bins& bins, const Column& column, BinBlock& out);

} // namespace kiln
