#include "core/instrumenter/barrier_intervals.h"

namespace kiln::instrument {

BarrierIntervals::Interval BarrierIntervals::make()
{
    m_parents.push_back(m_parents.size());
    return m_parents.back();
}

BarrierIntervals::Interval BarrierIntervals::root(Interval interval)
{
    while (m_parents[interval] != interval)
        interval = m_parents[interval] = m_parents[m_parents[interval]];
    return interval;
}

std::pair<BarrierIntervals::Interval, BarrierIntervals::Interval>
BarrierIntervals::endsOf(const ::clang::FunctionDecl* function)
{
    const auto [ends, isNew] = m_ends.try_emplace(function);
    if (isNew)
        ends->second = {make(), make()};
    return ends->second;
}

void BarrierIntervals::findRacingReads(Facts& facts)
{
    std::map<Interval, Roots> written;
    for (const Access& write : m_writes)
        written[root(write.interval)].insert(write.roots.begin(), write.roots.end());
    for (const Access& read : m_reads) {
        const Roots& there = written[root(read.interval)];
        for (const std::uint32_t region : read.roots) {
            if (there.contains(region) || m_copied.contains(region)) {
                facts.racingReads.insert(read.read);
                facts.regions[region].hasRacingReads = true;
            }
        }
    }
}

} // namespace kiln::instrument
