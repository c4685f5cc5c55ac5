#include "core/tools/profiling/tally.h"
#include "core/model/clang_arguments.h"

#include <map>

namespace kiln {
namespace {

/// The mean share of a warp that takes part, over its instructions.
struct LaneMean
{
    void add(double share, double instructions)
    {
        active += share * instructions;
        all += instructions;
    }
    std::optional<double> mean() const { return all > 0 ? std::optional(active / all) : std::nullopt; }

    double active = 0, all = 0;
};

void addAccess(Metrics& metrics, const AccessProfile& access)
{
    const bool isLoad = access.source.kind == AccessKind::Load;
    if (access.source.space == AddressSpace::Private)
        return;
    if (access.source.kind == AccessKind::Atomic) {
        metrics.add(Metric::Atomics, access.executions);
    } else if (access.source.space == AddressSpace::Constant) {
        metrics.add(Metric::ConstantLoadBytes, access.bytes);
    } else if (access.source.space == AddressSpace::Global) {
        metrics.add(isLoad ? Metric::GlobalLoadBytes : Metric::GlobalStoreBytes, access.bytes);
        metrics.add(isLoad ? Metric::LoadSectors : Metric::StoreSectors, access.cost);
        metrics.add(isLoad ? Metric::FewestLoadSectors : Metric::FewestStoreSectors, access.fewest);
    } else {
        metrics.add(isLoad ? Metric::LocalLoadBytes : Metric::LocalStoreBytes, access.bytes);
        if (!access.hasBanks)
            return;
        metrics.add(isLoad ? Metric::LoadPasses : Metric::StorePasses, access.cost);
        metrics.add(isLoad ? Metric::FewestLoadPasses : Metric::FewestStorePasses, access.fewest);
    }
}

class Tally
{
public:
    Tally(const ObservedKernel& observed, const Architecture& architecture, bool hasStack)
        : m_observed(observed)
        , m_architecture(architecture)
        , m_model(architecture)
        , m_hasStack(hasStack)
        , m_kernel{.name = observed.name, .localSize = observed.largestGroup, .metrics = emptySums()}
    {
    }

    KernelProfile take()
    {
        for (const ObservedBlock& block : m_observed.blocks)
            addBlock(block);
        for (auto& [place, entry] : m_lines) {
            entry.line.metrics.set(Metric::ActiveLanes, entry.lanes.mean());
            std::ranges::stable_sort(entry.line.accesses, {},
                                     [](const AccessProfile& access) { return access.source.site.column; });
            m_kernel.cost += entry.line.cost;
            m_kernel.lines.push_back(std::move(entry.line));
        }
        for (auto& [place, entry] : m_branches) {
            entry.branch.activeLanes = entry.lanes.mean().value_or(1);
            m_kernel.branches.push_back(std::move(entry.branch));
        }
        addTotals();
        // The functions that Kiln has for CUDA's count in the totals, but the user has no lines of theirs.
        std::erase_if(m_kernel.lines,
                      [](const LineProfile& line) { return line.file.starts_with(clang::virtualFolder); });
        std::erase_if(m_kernel.branches,
                      [](const BranchProfile& branch) { return branch.site.file.starts_with(clang::virtualFolder); });
        return std::move(m_kernel);
    }

private:
    struct LineEntry
    {
        LineProfile line;
        LaneMean lanes{};
    };
    struct BranchEntry
    {
        BranchProfile branch;
        LaneMean lanes{};
    };

    Metrics emptySums() const
    {
        using enum Metric;
        Metrics metrics;
        for (const Metric metric :
             {Flops, DoubleFlops, GlobalLoadBytes, GlobalStoreBytes, LocalLoadBytes, LocalStoreBytes, ConstantLoadBytes,
              Atomics, LoadSectors, FewestLoadSectors, StoreSectors, FewestStoreSectors})
            metrics.set(metric, 0);
        for (const Metric metric : {LoadPasses, FewestLoadPasses, StorePasses, FewestStorePasses})
            metrics.set(metric, m_architecture.isCpu() ? std::nullopt : std::optional(0.0));
        return metrics;
    }

    LineEntry& entryAt(const std::string& file, int line)
    {
        const auto [entry, isNew] = m_lines.try_emplace({file, line});
        if (isNew)
            entry->second.line = {.file = file, .line = line, .metrics = emptySums()};
        return entry->second;
    }

    double lanesOf(const ObservedBlock& block) const
    {
        const double slots = block.warpExecutions * m_architecture.warpWidth;
        return slots > 0 ? std::min(static_cast<double>(block.executions) / slots, 1.0) : 1;
    }

    void addBlock(const ObservedBlock& block)
    {
        const auto executions = static_cast<double>(block.executions);
        m_kernel.isSampled |= block.isSampled;
        m_kernel.metrics.add(Metric::Barriers, executions * block.barriers);
        double issueCost = 0; // what does not shrink when lanes are idle
        for (const CountedLine& counted : block.lines) {
            auto& [line, lanes] = entryAt(counted.file, counted.line);
            line.metrics.set(Metric::Executions, std::max(line.metrics[Metric::Executions], executions));
            for (Metrics* metrics : {&line.metrics, &m_kernel.metrics}) {
                metrics->add(Metric::Flops, executions * counted.flops);
                metrics->add(Metric::DoubleFlops, executions * counted.doubleFlops);
            }
            line.promotedFlops += counted.promotes ? executions * counted.doubleFlops : 0;
            for (LaneMean* mean : {&lanes, &m_lanes})
                mean->add(lanesOf(block), block.warpExecutions * std::max(counted.operations, 1U));
            const double cost = block.warpExecutions
                              * (counted.operations * m_model.operation + counted.doubleFlops * m_model.doubleFlop);
            line.cost += cost;
            issueCost += cost;
        }
        for (const ObservedAccess& observed : block.accesses) {
            const AccessProfile access{observed, executions, block.warpExecutions,
                                       observed.source.space == AddressSpace::Local && !m_architecture.isCpu()};
            addToLine(access);
            issueCost += access.hasBanks ? access.fewest * m_model.pass : 0;
        }
        blameBranches(block, issueCost);
    }

    void addToLine(const AccessProfile& access)
    {
        const CountedAccess& source = access.source;
        if (source.space == AddressSpace::Private && !m_hasStack)
            return;
        LineProfile& line = entryAt(source.site.file, source.site.line).line;
        addAccess(line.metrics, access);
        addAccess(m_kernel.metrics, access);
        line.cost += source.space == AddressSpace::Private ? access.warpExecutions * m_model.stackAccess
                   : source.byteCounter                    ? access.bytes / m_architecture.sectorBytes * m_model.sector
                                                           : m_model.of(access);
        if (access.executions > 0)
            line.accesses.push_back(access);
    }

    /// Each branch on the way to a block answers for the lanes that it took away.
    void blameBranches(const ObservedBlock& block, double issueCost)
    {
        const double share = lanesOf(block);
        for (const ObservedBlock* inner = &block; inner->parent && block.executions > 0;) {
            const ObservedBlock& outer = m_observed.blocks[*inner->parent];
            const double lost = 1 / lanesOf(*inner) - 1 / lanesOf(outer);
            if (const auto& site = inner->branch; site && lost > 0) {
                BranchEntry& entry = m_branches[{site->file, site->line, site->column}];
                entry.branch.site = *site;
                entry.branch.idleCost += issueCost * std::min(share * lost, 1.0);
                entry.lanes.add(lanesOf(*inner), issueCost);
            }
            inner = &outer;
        }
    }

    void addTotals()
    {
        Metrics& metrics = m_kernel.metrics;
        metrics.set(Metric::ActiveLanes, m_lanes.mean());
        metrics.set(Metric::Launches, m_observed.launches);
        metrics.set(Metric::Items, m_observed.items);
        metrics.set(Metric::Groups, m_observed.groups);
        if (!m_observed.distinctReadBytes || !m_observed.distinctWrittenBytes)
            return;
        // Which pixels a sampler fetches is the device's affair, so an image counts at most once in all.
        double imageLoads = 0, imageStores = 0;
        for (const LineProfile& line : m_kernel.lines) {
            for (const AccessProfile& access : line.accesses)
                (access.source.kind == AccessKind::Load ? imageLoads : imageStores) +=
                    access.source.isImage ? access.bytes : 0;
        }
        imageStores = std::min(imageStores, m_observed.imageBytes);
        imageLoads = std::min(imageLoads, std::max(m_observed.imageBytes - imageStores, m_observed.imageBytes / 2));
        metrics.set(Metric::DistinctLoadBytes, *m_observed.distinctReadBytes + imageLoads);
        metrics.set(Metric::DistinctStoreBytes, *m_observed.distinctWrittenBytes + imageStores);
    }

    const ObservedKernel& m_observed;
    const Architecture& m_architecture;
    const CostModel m_model;
    const bool m_hasStack;
    KernelProfile m_kernel;
    LaneMean m_lanes;
    std::map<std::pair<std::string, int>, LineEntry> m_lines;
    std::map<std::tuple<std::string, int, int>, BranchEntry> m_branches;
};

} // namespace

// A unit of a recent GPU issues four operations a cycle, serves one pass, and gets a sector in one and a half.
CostModel::CostModel(const Architecture& architecture)
    : operation(0.25 * architecture.warpWidth / 32)
    , sector(1.5 * architecture.sectorBytes / 32)
    , pass(architecture.banks / 32.0)
    , doubleFlop(4 * operation)
    , stackAccess(sector * 4 * architecture.warpWidth / architecture.sectorBytes)
{
}

KernelProfile tallyKernel(const ObservedKernel& observed, const Architecture& architecture, bool hasStack)
{
    return Tally(observed, architecture, hasStack).take();
}

} // namespace kiln
