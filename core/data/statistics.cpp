#include "core/data/statistics.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace kiln {
namespace {

bool isLess(const Number& a, const Number& b)
{
    return a.isInteger() && b.isInteger() ? a.integer() < b.integer() : a.real() < b.real();
}

} // namespace

// Two passes over the chunk, merged into the total by Chan's formula: a large mean costs the deviation no digits.
template<typename T>
void StatisticsBuilder::addComponent(std::span<const std::byte> elements, std::size_t offset, std::size_t stride)
{
    using Exact = std::conditional_t<std::is_integral_v<T>, T, double>;
    const auto forEach = [&](auto&& use) {
        for (std::size_t at = offset; at < elements.size(); at += stride) {
            T value{};
            std::memcpy(&value, &elements[at], sizeof(T));
            use(static_cast<Exact>(value), static_cast<double>(value));
        }
    };
    Exact least = std::numeric_limits<Exact>::max();
    Exact most = std::numeric_limits<Exact>::lowest();
    std::uint64_t count = 0;
    double sum = 0;
    forEach([&](Exact exact, double real) {
        if (!std::isfinite(real)) {
            ++(std::isnan(real) ? m_total.nan : m_total.infinite);
            return;
        }
        least = std::min(least, exact);
        most = std::max(most, exact);
        m_total.zero += real == 0 ? 1 : 0;
        sum += real;
        ++count;
    });
    if (count == 0)
        return;
    const double mean = sum / static_cast<double>(count);
    double squares = 0;
    forEach([&](Exact, double real) { squares += std::isfinite(real) ? (real - mean) * (real - mean) : 0; });

    if (m_finite == 0 || isLess(least, m_total.min))
        m_total.min = least;
    if (m_finite == 0 || isLess(m_total.max, most))
        m_total.max = most;
    const double share = static_cast<double>(count) / static_cast<double>(m_finite + count);
    const double shift = mean - m_total.mean;
    m_squares += squares + shift * (shift * static_cast<double>(m_finite)) * share;
    m_total.mean += shift * share;
    m_finite += count;
}

void StatisticsBuilder::add(const Type& type, std::span<const std::byte> elements)
{
    for (const Component& component : type.components)
        visitScalar(component.scalar, [&]<typename T>(T) { addComponent<T>(elements, component.offset, type.size); });
}

Statistics StatisticsBuilder::result() const
{
    Statistics total = m_total;
    if (m_finite == 0)
        total.min = total.max = total.mean = total.deviation = std::numeric_limits<double>::quiet_NaN();
    else
        total.deviation = std::sqrt(m_squares / static_cast<double>(m_finite));
    return total;
}

} // namespace kiln
