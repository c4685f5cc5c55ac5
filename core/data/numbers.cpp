#include "core/data/numbers.h"

#include "core/data/wide.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace kiln {
namespace {

constexpr std::size_t lanes = 4;
using Doubles = double __attribute__((vector_size(lanes * sizeof(double))));
using Mask = std::int64_t __attribute__((vector_size(lanes * sizeof(double)))); ///< -1 for true
using Integers = std::int32_t __attribute__((vector_size(lanes * sizeof(std::int32_t))));

template<typename T>
void convert(const std::byte* __restrict from, std::size_t stride, std::size_t count, double* __restrict to)
{
    for (std::size_t i = 0; i < count; ++i) {
        T value{};
        std::memcpy(&value, from + i * stride, sizeof(T));
        if constexpr (std::is_same_v<T, Half>) // one instruction, where going straight to a double is a call
            to[i] = __builtin_fabsf(static_cast<float>(value)) * __builtin_copysignf(1, static_cast<float>(value));
        else
            to[i] = static_cast<double>(value);
    }
}

/// Calls `use(vector)` for all the numbers, the last vector filled up with `filler`.
template<typename Use>
void forEachVector(std::span<const double> numbers, double filler, Use&& use)
{
    std::size_t i = 0;
    for (; i + lanes <= numbers.size(); i += lanes) {
        Doubles vector;
        std::memcpy(&vector, &numbers[i], sizeof(vector));
        use(vector);
    }
    if (i < numbers.size()) {
        const auto at = [&](std::size_t lane) { return i + lane < numbers.size() ? numbers[i + lane] : filler; };
        use(Doubles{at(0), at(1), at(2), at(3)});
    }
}

template<typename Vector>
auto total(const Vector& vector)
{
    return (vector[0] + vector[1]) + (vector[2] + vector[3]);
}

double least(const Doubles& vector)
{
    return std::min(std::min(vector[0], vector[1]), std::min(vector[2], vector[3]));
}

double most(const Doubles& vector)
{
    return std::max(std::max(vector[0], vector[1]), std::max(vector[2], vector[3]));
}

/// `add(group, cell)` returns false if it met a number that it cannot take.
template<typename Add>
void addToCells(std::span<const double> numbers, std::uint64_t head, std::uint64_t step, Cell* cell, Add&& add)
{
    for (std::uint64_t length = head; !numbers.empty(); length = step, ++cell) {
        const auto group = numbers.first(std::min<std::uint64_t>(length, numbers.size()));
        numbers = numbers.subspan(group.size());
        if (std::isnan(cell->wild) || add(group, *cell))
            continue;
        for (const double number : group) {
            if (!std::isinf(number) || std::isfinite(cell->wild)) // opposite infinities would make a NaN
                cell->wild += number * Cell::wildScale;
        }
    }
}

} // namespace

Column columnOf(const Type& type, std::size_t component, std::span<const std::byte> elements)
{
    const Component& number = type.components[component];
    return {elements.data() + number.offset, type.size, elements.size() / type.size, number.scalar};
}

bool isDense(const Type& type)
{
    if (type.isOpaque())
        return false;
    const Scalar scalar = type.components.front().scalar;
    return type.components.size() * scalarSize(scalar) == type.size
        && std::ranges::all_of(type.components, [&](const Component& number) { return number.scalar == scalar; });
}

KILN_WIDE std::span<const double> load(const Column& column, Block& into)
{
    // The next block is likely to follow this one, and can arrive while this one is worked on.
    constexpr std::size_t lineBytes = 64;
    const std::size_t bytes = column.stride <= 2 * sizeof(double) ? column.count * column.stride : 0;
    for (std::size_t ahead = bytes; ahead < 2 * bytes; ahead += lineBytes)
        __builtin_prefetch(column.start + ahead, 0, 2);
    visitScalar(column.scalar, [&]<typename T>(T) {
        if (column.stride == sizeof(T)) // with a constant stride, the loop is vectorised
            convert<T>(column.start, sizeof(T), column.count, into.data());
        else
            convert<T>(column.start, column.stride, column.count, into.data());
    });
    return {into.data(), column.count};
}

KILN_WIDE std::optional<std::pair<double, double>> finiteRangeOf(std::span<const double> numbers)
{
    const double first = numbers.front();
    Doubles low{first, first, first, first};
    Doubles high = low;
    Doubles nanIfWild{};
    forEachVector(numbers, first, [&](const Doubles& vector) {
        low = vector < low ? vector : low;
        high = vector > high ? vector : high;
        nanIfWild += vector * 0;
    });
    return total(nanIfWild) == 0 ? std::optional(std::pair(least(low), most(high))) : std::nullopt;
}

KILN_WIDE Figures figuresOf(std::span<const double> numbers)
{
    const auto found = std::ranges::find_if(numbers, [](double number) { return std::isfinite(number); });
    const double pivot = found == numbers.end() ? 0 : *found;
    const Doubles pivots{pivot, pivot, pivot, pivot};
    Doubles low = pivots;
    Doubles high = pivots;
    Doubles sum{};
    Doubles squares{};
    Mask finite{};
    Mask nan{};
    Mask zero{};
    forEachVector(numbers, std::numeric_limits<double>::infinity(), [&](const Doubles& vector) {
        const Mask isFinite = vector * 0 == 0;
        finite -= isFinite;
        nan -= vector != vector; // NOLINT(misc-redundant-expression)
        zero -= vector == 0;
        const Doubles tame = isFinite ? vector : pivots;
        low = tame < low ? tame : low;
        high = tame > high ? tame : high;
        const Doubles distance = tame - pivots;
        sum += distance;
        squares += distance * distance;
    });
    const auto count = [](const Mask& counts) { return static_cast<std::uint64_t>(total(counts)); };
    return {least(low),     most(high),    pivot,      total(sum),
            total(squares), count(finite), count(nan), numbers.size() - count(finite) - count(nan),
            count(zero)};
}

KILN_WIDE void addToSums(std::span<const double> numbers, std::uint64_t head, std::uint64_t step, Cell* cells)
{
    addToCells(numbers, head, step, cells, [](std::span<const double> group, Cell& cell) {
        Doubles sum{};
        forEachVector(group, 0, [&](const Doubles& vector) { sum += vector; });
        const double next = cell.plain + total(sum);
        cell.plain = std::isfinite(next) ? next : cell.plain;
        return std::isfinite(next);
    });
}

KILN_WIDE void addToExtremes(std::span<const double> numbers, std::uint64_t head, std::uint64_t step, Cell* cells)
{
    addToCells(numbers, head, step, cells, [](std::span<const double> group, Cell& cell) {
        Doubles low{cell.plain};
        Doubles high{cell.plain};
        Doubles nanIfWild{};
        forEachVector(group, 0, [&](const Doubles& vector) {
            low = vector < low ? vector : low;
            high = vector > high ? vector : high;
            nanIfWild += vector * 0;
        });
        if (total(nanIfWild) != 0)
            return false;
        cell.plain = -least(low) > most(high) ? least(low) : most(high);
        return true;
    });
}

KILN_WIDE void sortIntoBins(const Bins& bins, const Column& column, BinBlock& out)
{
    Block block;
    const std::span<const double> numbers = load(column, block);
    // Multiplying before dividing puts a whole number that lies on an edge into the right bin. `scale` keeps that
    // finite.
    const double scale = bins.high - bins.low < 1e290 ? 1 : 0x1p-64;
    const double start = bins.low * scale;
    const double range = bins.high * scale - start;
    const Doubles low = Doubles{} + bins.low;
    const Doubles high = Doubles{} + bins.high;
    const Doubles count = Doubles{} + static_cast<double>(bins.count);
    const Doubles last = count - 1;
    std::int32_t* to = out.data();
    forEachVector(numbers, 0, [&](const Doubles& vector) {
        Doubles bin = (vector * scale - start) * count / range;
        bin = bin < last ? bin : last;
        bin = vector < low ? count : bin;
        bin = vector > high ? count + 1 : bin;
        bin = vector * 0 == 0 ? bin : count + 2;
        const Integers whole = __builtin_convertvector(bin, Integers);
        std::memcpy(to, &whole, sizeof(whole));
        to += lanes;
    });
}

} // namespace kiln
