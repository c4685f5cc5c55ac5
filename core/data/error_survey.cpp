#include "core/data/error_survey.h"

#include "core/data/compare.h"
#include "core/data/deviation.h"
#include "core/data/parallel.h"

#include <bit>
#include <cstring>
#include <mutex>

namespace kiln {
namespace {

constexpr RelativeTolerances epsilons{0x1p-10, 0x1p-23, 0x1p-52}, widestOffers{5e-2, 2e-3, 1e-8};
constexpr int exponentBias = 1023;

/// The next of 1, 2, 5, 10 and so on.
double roundedUp(double value)
{
    const int decade = static_cast<int>(std::floor(std::log10(value)));
    for (const int digit : {1, 2, 5}) {
        if (const double round = std::stod(fmt::format("{}e{}", digit, std::max(decade, -300))); round >= value)
            return round;
    }
    return std::stod(fmt::format("1e{}", decade + 1));
}

double leastSizeIn(std::size_t binade)
{
    return binade == 0 ? 0 : std::ldexp(1.0, static_cast<int>(binade) - exponentBias);
}

} // namespace

void ErrorSurvey::Tally::add(double error, double size)
{
    Binade& binade = binades[std::bit_cast<std::uint64_t>(size) >> 52];
    if (error == 0) {
        ++miss.exact;
        return;
    }
    ++binade.count;
    binade.largestError = std::max(binade.largestError, error);
    const double relative = std::min(error / size, std::numeric_limits<double>::max());
    miss.largestAbsolute = std::max(miss.largestAbsolute, error);
    miss.largestRelative = std::max(miss.largestRelative, relative);
    ++miss.counts[static_cast<std::size_t>(std::clamp<double>(std::log10(relative), NarrowMiss::lowestDecade, 0)
                                           - NarrowMiss::lowestDecade)];
}

void ErrorSurvey::Tally::merge(const Tally& other)
{
    isWide = isWide || other.isWide;
    miss.exact += other.miss.exact;
    miss.largestAbsolute = std::max(miss.largestAbsolute, other.miss.largestAbsolute);
    miss.largestRelative = std::max(miss.largestRelative, other.miss.largestRelative);
    std::ranges::transform(miss.counts, other.miss.counts, miss.counts.begin(), std::plus());
    std::ranges::transform(binades, other.binades, binades.begin(), [](const Binade& a, const Binade& b) {
        return Binade{a.count + b.count, std::max(a.largestError, b.largestError)};
    });
}

ErrorSurvey::ErrorSurvey(const CheckPlan& check)
    : m_check(check)
    , m_widest(toleranceByType({.type = check.type}, widestOffers).relative)
{
    m_all.miss.epsilon = toleranceByType({.type = check.type}, epsilons).relative;
    m_all.isWide = m_widest == 0;
}

void ErrorSurvey::add(std::span<const std::byte> actual, std::span<const std::byte> expected)
{
    const Type& type = m_check.type;
    std::mutex mutex;
    inParallel(actual.size() / type.size, [&](std::uint64_t first, std::uint64_t count) {
        Tally tally;
        for (const Component& component : type.components) {
            visitScalar(component.scalar, [&]<typename T>(T got) {
                T wanted{};
                for (std::uint64_t i = first; i < first + count && !tally.isWide; ++i) {
                    std::memcpy(&got, &actual[i * type.size + component.offset], sizeof(T));
                    std::memcpy(&wanted, &expected[i * type.size + component.offset], sizeof(T));
                    const Deviation deviation = deviationOf(got, wanted);
                    if (std::is_integral_v<T> || !deviation.isFinite)
                        tally.isWide = !deviation.isWithin(m_check.tolerance);
                    else
                        tally.add(std::abs(deviation.difference), std::abs(deviation.expected));
                }
            });
        }
        const std::scoped_lock lock(mutex);
        m_all.merge(tally);
    });
}

std::optional<NarrowMiss> ErrorSurvey::verdict() const
{
    NarrowMiss miss = m_all.miss;
    if (m_all.isWide || miss.largestAbsolute == 0)
        return {};
    // Only the numbers that differ count, so that masks and sentinels such as FLT_MAX do not widen the tolerance.
    std::uint64_t nonZero = 0, below = 0;
    for (const Binade& binade : std::span(m_all.binades).subspan(1))
        nonZero += binade.count;
    for (std::size_t i = 1; 2 * below < nonZero; below += m_all.binades[i++].count)
        miss.typical = leastSizeIn(i);
    double mixed = 0;
    for (std::size_t i = 0; i < m_all.binades.size(); ++i) {
        if (m_all.binades[i].largestError > 0)
            mixed = std::max(mixed, m_all.binades[i].largestError / (leastSizeIn(i) + miss.typical));
    }
    if (2 * std::min(mixed, miss.largestRelative) > m_widest)
        return {};
    // Numbers near zero must not force a relative tolerance that is far wider than the rest need.
    if (2 * miss.largestRelative <= m_widest && miss.largestRelative <= 16 * mixed)
        miss.offered = {0, roundedUp(2 * miss.largestRelative)};
    else
        miss.offered = {roundedUp(2 * mixed * miss.typical), roundedUp(2 * mixed)};
    return miss;
}

} // namespace kiln
