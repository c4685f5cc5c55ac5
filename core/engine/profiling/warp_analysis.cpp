#include "core/engine/profiling/warp_analysis.h"

#include <unordered_map>

namespace kiln {
namespace {

constexpr std::uint64_t noAddress = UINT64_MAX;
constexpr int offsetBits = 48;

/// Finds the most common of many distances.
class StrideTally
{
public:
    void add(std::int64_t bytes)
    {
        ++m_pairs;
        if (m_last && m_lastBytes == bytes) {
            ++*m_last;
        } else if (m_counts.size() < mostKept || m_counts.contains(bytes)) {
            m_last = &++m_counts[bytes];
            m_lastBytes = bytes;
        }
    }

    Stride mostCommon() const
    {
        const auto rank = [](const auto& entry) {
            return std::tuple(entry.second, -std::abs(entry.first), entry.first);
        };
        const auto best = std::ranges::max_element(m_counts, {}, rank);
        return best == m_counts.end()
                 ? Stride()
                 : Stride{best->first, static_cast<double>(best->second) / static_cast<double>(m_pairs)};
    }

private:
    static constexpr std::size_t mostKept = 1024;

    std::unordered_map<std::int64_t, std::uint64_t> m_counts;
    std::uint64_t m_pairs = 0;
    std::uint64_t* m_last = nullptr;
    std::int64_t m_lastBytes = 0;
};

/// Each is the samples of one execution by one warp, in the order of the lanes.
std::vector<std::span<const Sample>> formWarps(std::vector<Sample>& samples)
{
    const auto key = [](const Sample& sample) { return std::pair(sample.warp, sample.turn); };
    std::ranges::sort(samples, [&](const Sample& a, const Sample& b) {
        return key(a) != key(b) ? key(a) < key(b) : std::pair(a.lane, a.addresses) < std::pair(b.lane, b.addresses);
    });
    std::vector<std::span<const Sample>> warps;
    for (auto first = samples.begin(); first != samples.end();) {
        const auto end =
            std::find_if(first, samples.end(), [&](const Sample& next) { return key(next) != key(*first); });
        // A lane that has a turn twice has its second in the warp's second.
        while (first != end) {
            auto rest = end;
            if (std::ranges::adjacent_find(first, end, {}, &Sample::lane) != end) {
                std::vector<Sample> firsts, others;
                for (const Sample& sample : std::span(first, end))
                    (firsts.empty() || firsts.back().lane != sample.lane ? firsts : others).push_back(sample);
                rest = std::ranges::copy(firsts, first).out;
                std::ranges::copy(others, rest);
            }
            warps.emplace_back(first, rest);
            first = rest;
        }
    }
    return warps;
}

void tallyTurns(std::span<const Sample> earlier, std::span<const Sample> later, std::size_t word, StrideTally& tally)
{
    const auto same = std::ranges::find(earlier, later.front().lane, &Sample::lane);
    if (same == earlier.end() || same->warp != later.front().warp || same->turn % 2 != 0
        || same->turn + 1 != later.front().turn)
        return;
    const std::uint64_t from = same->addresses[word], to = later.front().addresses[word];
    if (from != noAddress && from >> offsetBits == to >> offsetBits)
        tally.add(static_cast<std::int64_t>(to - from));
}

void analyseAccess(const std::vector<std::span<const Sample>>& warps, std::size_t word, std::span<const Region> regions,
                   const Architecture& architecture, ObservedAccess& access)
{
    const CountedAccess& source = access.source;
    const bool hasBanks = source.space == AddressSpace::Local && !architecture.isCpu();
    StrideTally lanes, turns;
    std::pair<std::int64_t, std::size_t> worst{-1, 0};
    std::vector<std::int64_t> addresses(architecture.warpWidth);
    for (const std::span<const Sample>& warp : warps) {
        // Two regions lie apart, and each begins at a sector and at the first bank.
        std::ranges::fill(addresses, idleLane);
        std::optional<std::uint64_t> region;
        for (const Sample& sample : warp) {
            const std::uint64_t address = sample.addresses[word];
            if (address == noAddress)
                continue;
            region = region.value_or(address >> offsetBits);
            addresses[sample.lane] = static_cast<std::int64_t>(address << 1 >> 1);
            if (sample.lane > 0 && addresses[sample.lane - 1] >> offsetBits == addresses[sample.lane] >> offsetBits)
                lanes.add(addresses[sample.lane] - addresses[sample.lane - 1]);
        }
        if (&warp != warps.data())
            tallyTurns(*(&warp - 1), warp, word, turns);
        const AccessCost cost = hasBanks ? passesOf(addresses, source.bytes, source.pieceBytes,
                                                    source.kind == AccessKind::Load, architecture)
                                         : sectorsOf(addresses, source.bytes, source.pieceBytes, architecture);
        access.cost += static_cast<double>(cost.actual);
        access.fewest += static_cast<double>(cost.fewest);
        const std::pair rank(static_cast<std::int64_t>(cost.actual - cost.fewest), warp.size());
        if (!region || rank <= worst)
            continue;
        worst = rank;
        access.example = {*region < regions.size() ? regions[*region] : Region(), addresses};
        for (std::int64_t& offset : access.example.offsets)
            offset = offset == idleLane ? idleLane : offset & ((std::int64_t{1} << offsetBits) - 1);
    }
    access.example.memory.elementBytes = std::max<std::uint64_t>(access.example.memory.elementBytes, 1);
    access.laneStride = lanes.mostCommon();
    access.turnStride = turns.mostCommon();
}

} // namespace

void analyseWarps(std::vector<Sample> samples, std::span<const Region> regions, const Architecture& architecture,
                  ObservedBlock& block)
{
    const auto executions = static_cast<double>(block.executions);
    block.warpExecutions = executions / architecture.warpWidth;
    if (samples.empty())
        return;
    const std::vector<std::span<const Sample>> warps = formWarps(samples);
    const double scale = executions / static_cast<double>(samples.size());
    block.warpExecutions = static_cast<double>(warps.size()) * scale;
    std::size_t word = 0;
    for (ObservedAccess& access : block.accesses) {
        if (access.source.pieceBytes == 0)
            continue;
        analyseAccess(warps, word++, regions, architecture, access);
        access.cost *= scale;
        access.fewest *= scale;
    }
}

} // namespace kiln
