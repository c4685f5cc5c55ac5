#include "core/engine/checking/counter_totals.h"

#include <numeric>

namespace kiln {
namespace {

std::size_t totalWords(const InstrumentedKernel& kernel)
{
    return counterRows(kernel.counters.size()) * std::max<std::size_t>(kernel.counters.size(), 1) * counterLanes;
}

} // namespace

const cl::Memory& CounterTotals::addLaunch(const CheckedLaunch& launch, bool isPartial)
{
    auto entry = std::ranges::find(m_entries, &launch.kernel, &Entry::kernel);
    if (entry == m_entries.end()) {
        const std::size_t bytes = totalWords(launch.kernel) * sizeof(std::uint64_t);
        entry = m_entries.insert(entry, {ObservedKernel{launch.programName, launch.kernel.name}, &launch.program,
                                         &launch.kernel, cl::Memory::buffer(m_device.context, bytes)});
        m_device.queue.clear(entry->totals, bytes);
    }
    ObservedKernel& observed = entry->observed;
    const LaunchValues& values = launch.values;
    const std::uint64_t items = elementCount(values.global), groupSize = elementCount(values.local);
    ++observed.launches;
    observed.items += items;
    observed.groups += launch.groups;
    observed.countedItems += isPartial ? std::min(items, 2 * groupSize) : items;
    if (observed.largestGroup.empty() || groupSize > elementCount(observed.largestGroup)) {
        observed.largestGroup = values.local;
        observed.localArgumentBytes = std::reduce(values.localBytes.begin(), values.localBytes.end());
    }
    return entry->totals;
}

std::vector<ObservedKernel> CounterTotals::read() const
{
    std::vector<ObservedKernel> kernels;
    for (const Entry& entry : m_entries) {
        const std::vector<std::uint32_t>& numbers = entry.kernel->counters;
        std::vector<std::uint64_t> words(totalWords(*entry.kernel)), totals(entry.program->counters.size());
        m_device.queue.read(entry.totals, 0, std::as_writable_bytes(std::span(words)));
        for (std::size_t i = 0; i < words.size() && !numbers.empty(); ++i)
            totals[numbers[i / counterLanes % numbers.size()]] += words[i];

        ObservedKernel& kernel = kernels.emplace_back(entry.observed);
        for (const std::uint32_t number : numbers) {
            const Counter& counter = entry.program->counters[number];
            ObservedBlock block{counter.lines, {}, counter.barriers, {}, counter.branch, totals[number]};
            const auto earlier = std::span(numbers).first(kernel.blocks.size());
            if (const auto parent = std::ranges::find(earlier, counter.parent); parent != earlier.end())
                block.parent = parent - earlier.begin();
            for (const CountedAccess& access : counter.accesses)
                block.accesses.push_back(
                    {access, static_cast<double>(access.byteCounter ? totals[*access.byteCounter]
                                                                    : totals[number] * access.bytes)});
            kernel.blocks.push_back(std::move(block));
        }
    }
    return kernels;
}

} // namespace kiln
