#include "core/data/statistics.h"

#include "core/data/deviation.h"
#include "core/data/parallel.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <mutex>

namespace kiln {
namespace {

using Part = StatisticsBuilder::Part;

/// Computes the figures of 64-bit integers, which a double cannot hold.
template<typename T>
Part widePartOf(const Column& column)
{
    T pivot{};
    std::memcpy(&pivot, column.start, sizeof(T));
    T least = pivot;
    T most = pivot;
    Figures figures{.finite = column.count};
    for (std::size_t i = 0; i < column.count; ++i) {
        T value{};
        std::memcpy(&value, column.start + i * column.stride, sizeof(T));
        least = std::min(least, value);
        most = std::max(most, value);
        figures.zero += value == 0 ? 1 : 0;
        // The high and low halves are subtracted separately, so that nothing overflows.
        const auto upper = static_cast<std::int64_t>(value >> 32) - static_cast<std::int64_t>(pivot >> 32);
        const auto lower = std::int64_t{static_cast<std::uint32_t>(value)} - static_cast<std::uint32_t>(pivot);
        const double distance = static_cast<double>(upper) * 0x1p32 + static_cast<double>(lower);
        figures.sum += distance;
        figures.squares += distance * distance;
    }
    return {figures, least, most, pivot};
}

Part partOf(const Column& column)
{
    if (column.scalar == Scalar::Long)
        return widePartOf<std::int64_t>(column);
    if (column.scalar == Scalar::ULong)
        return widePartOf<std::uint64_t>(column);
    Block block;
    const Figures figures = figuresOf(load(column, block));
    const auto number = [&](double value) {
        return isFloating(column.scalar) ? Number(value) : Number(static_cast<std::int64_t>(value));
    };
    return {figures, number(figures.min), number(figures.max), figures.pivot};
}

} // namespace

void StatisticsBuilder::add(const Type& type, std::span<const std::byte> elements,
                            std::optional<std::uint32_t> component)
{
    std::mutex mutex;
    std::map<std::uint64_t, StatisticsBuilder> slices; // merged in order, so that the last digit never varies
    inParallel(elements.size() / type.size, type.size, [&](std::uint64_t first, std::uint64_t count) {
        StatisticsBuilder slice;
        forEachBlock(type, component, elements.subspan(first * type.size, count * type.size),
                     [&](const Column& column) { slice.add(partOf(column)); });
        const std::scoped_lock lock(mutex);
        slices[first] = slice;
    });
    for (const auto& [first, slice] : slices)
        merge(slice);
}

void StatisticsBuilder::add(const Part& part)
{
    const Figures& figures = part.figures;
    const auto count = static_cast<long double>(figures.finite);
    StatisticsBuilder other;
    other.m_total = {part.min, part.max, 0, 0, figures.nan, figures.infinite, figures.zero};
    other.m_finite = figures.finite;
    if (figures.finite > 0) {
        other.m_mean = exactly(part.pivot);
        other.m_meanRest = figures.sum / count;
        other.m_sum = other.m_mean * count + figures.sum;
        other.m_squares = std::max(figures.squares - figures.sum * other.m_meanRest, 0.0L);
    }
    merge(other);
}

// This uses Chan's formula for combining variances.
void StatisticsBuilder::merge(const StatisticsBuilder& other)
{
    m_total.nan += other.m_total.nan;
    m_total.infinite += other.m_total.infinite;
    m_total.zero += other.m_total.zero;
    if (other.m_finite == 0)
        return;
    if (m_finite == 0 || exactly(other.m_total.min) < exactly(m_total.min))
        m_total.min = other.m_total.min;
    if (m_finite == 0 || exactly(other.m_total.max) > exactly(m_total.max))
        m_total.max = other.m_total.max;
    if (m_finite == 0)
        m_mean = other.m_mean;
    const long double share = static_cast<long double>(other.m_finite) / (m_finite + other.m_finite);
    const long double shift = (other.m_mean - m_mean) + (other.m_meanRest - m_meanRest);
    m_squares += other.m_squares + shift * shift * m_finite * share;
    const long double move = m_meanRest + shift * share;
    const long double mean = m_mean + move;
    m_meanRest = move - (mean - m_mean);
    m_mean = mean;
    m_sum += other.m_sum;
    m_finite += other.m_finite;
}

Statistics StatisticsBuilder::result() const
{
    Statistics total = m_total;
    if (m_finite == 0) {
        total.min = total.max = total.mean = total.deviation = std::numeric_limits<double>::quiet_NaN();
        return total;
    }
    // The plain sum is exact for whole numbers, so their mean is 0 and not nearly so.
    total.mean = total.min.isIdentical(total.max) ? total.min.real() : static_cast<double>(m_sum / m_finite);
    total.deviation = static_cast<double>(std::sqrt(m_squares / m_finite));
    return total;
}

} // namespace kiln
