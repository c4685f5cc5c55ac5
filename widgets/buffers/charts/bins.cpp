#include "widgets/buffers/charts/bins.h"

#include "widgets/common/chart.h"

namespace kiln {
namespace {

constexpr std::uint32_t usualBins = 64;
constexpr double byteValues = 256;
constexpr double largestWhole = 1e13; // halves are exact here, and the range is still divisible

} // namespace

Interval Bins::bin(std::uint32_t index) const
{
    return range.part(static_cast<double>(index) / count, (index + 1.0) / count);
}

QString Bins::textOf(std::uint32_t index) const
{
    const Interval edges = bin(index);
    if (isWhole) {
        const auto first = std::llround(edges.low + 0.5), last = std::llround(edges.high - 0.5);
        return first == last ? QString::number(first) : QObject::tr("%1 to %2").arg(first).arg(last);
    }
    const double step = range.halfLength() / count / 50;
    return QObject::tr("%1 to %2").arg(scaleLabel(edges.low, step), scaleLabel(edges.high, step));
}

Bins chooseBins(const Interval& range, std::uint32_t most, bool isInteger)
{
    if (!isInteger || range.magnitude() > largestWhole) {
        if (range.isDivisible())
            return {range, most > 0 ? most : usualBins};
        return {range.divisible(), 1};
    }
    const double first = std::ceil(range.low), values = std::max(std::floor(range.high) - first, 0.0) + 1;
    const double width = std::ceil(values / (most > 0 ? most : values <= byteValues ? byteValues : usualBins));
    const double count = std::ceil(values / width);
    return {{first - 0.5, first - 0.5 + count * width}, static_cast<std::uint32_t>(count), true};
}

} // namespace kiln
