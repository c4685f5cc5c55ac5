#include "core/tools/profiling/adviser.h"

#include "core/model/text.h"
#include "core/tools/profiling/tally.h"

#include <fmt/format.h>

namespace kiln {
namespace {

/// Of all kernels' cost.
constexpr double leastGain = 0.02;

std::string inCudaWords(std::string text)
{
    for (const auto& [openCl, cuda] :
         {std::pair("get_local_id(0)", "threadIdx.x"), std::pair("get_local_size(0)", "blockDim.x"),
          std::pair("get_global_id(0)", "threadIdx.x"), std::pair("vloadN and vstoreN", "a type such as float4"),
          std::pair("local memory", "shared memory")})
        text = replaced(text, openCl, cuda);
    return text;
}

/// Advice on one kernel. Gains are shares of its cost.
class KernelAdviser
{
public:
    KernelAdviser(const Profile& profile, const KernelProfile& kernel)
        : m_profile(profile)
        , m_architecture(profile.architecture)
        , m_kernel(kernel)
        , m_model(m_architecture)
        , m_groups(kernel.metrics[Metric::Groups] / kernel.metrics[Metric::Launches])
        , m_units(profile.isForeign ? unitsOfSmallGpu : static_cast<double>(profile.computeUnits))
        , m_advice(adviceOnAccesses(kernel, m_architecture))
    {
    }

    std::vector<Advice> take()
    {
        onPrecision();
        onGroups();
        if (!m_architecture.isCpu()) {
            onBranches();
            onSpills();
            onLocalSize();
        }
        return std::move(m_advice);
    }

private:
    static constexpr double unitsOfSmallGpu = 16;

    void add(Advice::Kind kind, CodeSite site, std::string evidence, std::string cure, double gain)
    {
        m_advice.push_back({kind, m_kernel.name, std::move(site), std::move(evidence), std::move(cure), gain});
    }

    CodeSite heading() const { return {m_kernel.file, m_kernel.line}; }

    /// A launch that is over in about the time that it takes to start cannot gain from a better shape.
    bool isLong() const
    {
        constexpr double gpuNanoseconds = 20e3, cpuNanoseconds = 500e3;
        const double launches = m_kernel.metrics[Metric::Launches];
        if (m_profile.isForeign || !m_kernel.metrics.find(Metric::Time))
            return m_kernel.cost / launches / std::min(m_groups, m_units) >= gpuNanoseconds;
        return m_kernel.metrics[Metric::Time] / launches >= (m_architecture.isCpu() ? cpuNanoseconds : gpuNanoseconds);
    }

    void onPrecision()
    {
        double promoted = 0;
        for (const LineProfile& line : m_kernel.lines)
            promoted += line.promotedFlops;
        const double flops = m_kernel.metrics[Metric::Flops];
        if (promoted == 0)
            return;
        const LineProfile& worst = *std::ranges::max_element(m_kernel.lines, {}, &LineProfile::promotedFlops);
        add(Advice::Kind::DoublePrecision, {worst.file, worst.line},
            fmt::format(
                "{} of the FLOPs are in double precision because of a double, such as 0.5 or M_PI, in float code.",
                formatShare(promoted / flops)),
            "Make the constants on this line floats, as in 0.5f and M_PI_F, also those that come from macros.",
            std::min(promoted / m_architecture.warpWidth * m_model.doubleFlop / m_kernel.cost, 1.0));
    }

    void onGroups()
    {
        if (m_groups > m_units / 2 || !isLong())
            return;
        const double items = m_kernel.metrics[Metric::Items] / m_kernel.metrics[Metric::Launches];
        const std::uint64_t smallSize = 2 * std::uint64_t{m_architecture.warpWidth};
        add(Advice::Kind::TooFewGroups, heading(),
            fmt::format("A launch has {}, and {}.", plural(std::llround(m_groups), "work-group"),
                        m_profile.isForeign ? "even a small GPU has 16 compute units"
                                            : fmt::format("the device has {} compute units", m_profile.computeUnits)),
            items / static_cast<double>(smallSize) >= m_units
                ? fmt::format("Use a smaller local size, such as {}.", smallSize)
                : fmt::format("Give each work-item less to do, and launch at least {} groups.", 4 * m_units),
            1 - m_groups / m_units);
    }

    std::string cureForBranch(const BranchProfile& branch, bool isLoop) const
    {
        if (isLoop)
            return "Give neighbours like amounts of work, or let a whole warp share each long piece.";
        if (branch.activeLanes * m_architecture.warpWidth < 1.1)
            return "One work-item works while the others wait. Share that work among the group.";
        return "If the index decides, number the work so that neighbours take the same side, as with i < n / 2 instead "
               "of i % 2. If the data decide, sort them, or do less in the branch.";
    }

    void onBranches()
    {
        constexpr double leastIdleShare = 0.2;
        if (m_groups < m_units && !isLong()) // Idle lanes cost nothing on a device that is mostly idle anyway.
            return;
        for (const BranchProfile& branch : m_kernel.branches) {
            if (branch.idleCost < leastIdleShare * m_kernel.cost)
                continue;
            const bool isLoop = branch.site.action == "loop";
            add(Advice::Kind::Divergence, {branch.site.file, branch.site.line},
                fmt::format("{}, so only {} of its lanes are active.",
                            isLoop ? "The work-items of a warp leave this loop at different times"
                                   : "This branch splits the work-items of a warp",
                            formatShare(branch.activeLanes)),
                cureForBranch(branch, isLoop), branch.idleCost / m_kernel.cost);
        }
    }

    void onSpills()
    {
        constexpr double leastStackShare = 0.1, spillGain = 0.2;
        constexpr std::uint64_t leastSpillBytes = 32;
        if (!m_kernel.resources)
            return;
        const AccessProfile* hottest = nullptr;
        double cost = 0;
        for (const LineProfile& line : m_kernel.lines) {
            for (const AccessProfile& access : line.accesses) {
                if (access.source.space != AddressSpace::Private)
                    continue;
                cost += access.warpExecutions * m_model.stackAccess;
                hottest = !hottest || access.executions > hottest->executions ? &access : hottest;
            }
        }
        const KernelResources& resources = *m_kernel.resources;
        if (resources.spillStoreBytes >= leastSpillBytes)
            add(Advice::Kind::Spill, heading(),
                fmt::format("Its {} registers are not enough, so the compiler spills {} of each work-item to memory.",
                            resources.registers.value_or(0), formatBytes(*resources.spillStoreBytes)),
                "Keep fewer values alive at once: unroll less, or give each work-item a smaller tile.", spillGain);
        else if (hottest && cost >= leastStackShare * m_kernel.cost)
            add(Advice::Kind::Spill, hottest->source.site,
                fmt::format(
                    "A private array is in memory, not in registers: each work-item has {} of stack. The busiest "
                    "access to such an array is `{}`.",
                    formatBytes(resources.stackBytes.value_or(0)), hottest->source.site.action),
                "One index that is not a constant keeps a whole array there, on whichever line it is. Put #pragma "
                "unroll "
                "on the loops over it, or move it to local memory.",
                cost / m_kernel.cost);
    }

    /// A CPU takes larger groups than the GPU that is modelled.
    void onGroupThatCannotRun(const Occupancy& occupancy)
    {
        const bool isOfMemory = occupancy.limit == Occupancy::Limit::LocalMemory;
        add(Advice::Kind::Occupancy, heading(),
            isOfMemory
                ? fmt::format("This GPU cannot run a group that takes {} of local memory: a compute unit has {}.",
                              formatBytes(occupancy.localBytes), formatBytes(occupancy.capacity.localBytes))
                : fmt::format("This GPU cannot run a group of {}.", plural(occupancy.groupSize, "work-item")),
            isOfMemory ? "Use less local memory." : "Use a local size of 128 or 256.", 1);
    }

    void onLocalSize()
    {
        const std::uint64_t size = elementCount(m_kernel.localSize), width = m_architecture.warpWidth;
        const std::uint64_t lanes = (size + width - 1) / width * width;
        const double idle = 1 - static_cast<double>(size) / static_cast<double>(lanes);
        if (idle >= 0.25 && (isLong() || m_groups >= 32 * m_units))
            return add(Advice::Kind::Occupancy, heading(),
                       fmt::format("A group of {} leaves {} of the lanes idle, since a warp has {}.",
                                   plural(size, "work-item"), formatShare(idle), width),
                       fmt::format("Use a local size that is a multiple of {}, such as 128.", width), idle);
        const std::optional<Occupancy>& occupancy = m_kernel.occupancy;
        if (occupancy && occupancy->groups == 0 && occupancy->limit != Occupancy::Limit::Registers)
            return onGroupThatCannotRun(*occupancy);
        if (!occupancy || !isLong() || m_groups <= 2 * m_units * static_cast<double>(occupancy->groups))
            return;
        const std::string evidence = fmt::format("A compute unit holds only {}", occupancy->text());
        const double gain = (1 - occupancy->share()) / 2;
        if (occupancy->limit == Occupancy::Limit::GroupSize && occupancy->share() <= 0.5)
            return add(Advice::Kind::Occupancy, heading(), fmt::format("{} of {}.", evidence, size),
                       "Use a local size of 128 or 256.", gain);
        // Few warps are enough for a kernel that computes from registers and local memory.
        const double sectors = m_kernel.metrics[Metric::LoadSectors] + m_kernel.metrics[Metric::StoreSectors];
        if (occupancy->share() >= 0.25 || sectors * m_model.sector < 0.3 * m_kernel.cost)
            return;
        if (occupancy->limit == Occupancy::Limit::LocalMemory)
            add(Advice::Kind::Occupancy, heading(),
                fmt::format("{}: each group takes {}.", evidence, formatBytes(occupancy->localBytes)),
                "Use less local memory, or more work-items in a group.", gain);
        else if (occupancy->limit == Occupancy::Limit::Registers)
            add(Advice::Kind::Occupancy, heading(),
                fmt::format("{}: each work-item takes {}.", evidence, occupancy->registers),
                "Give each work-item less to do, or unroll less.", gain);
    }

    const Profile& m_profile;
    const Architecture& m_architecture;
    const KernelProfile& m_kernel;
    const CostModel m_model;
    const double m_groups, m_units; ///< of a launch, and of the device
    std::vector<Advice> m_advice;
};

} // namespace

std::vector<Advice> adviceFor(const Profile& profile)
{
    const auto isTimed = [](const KernelProfile& kernel) { return kernel.metrics[Metric::Time] > 0; };
    const Metric weight =
        !profile.isForeign && std::ranges::all_of(profile.kernels, isTimed) ? Metric::Time : Metric::CostShare;
    double total = 0;
    for (const KernelProfile& kernel : profile.kernels)
        total += kernel.metrics[weight];
    std::vector<Advice> all;
    for (const KernelProfile& kernel : profile.kernels) {
        if (kernel.cost <= 0)
            continue;
        for (Advice& advice : KernelAdviser(profile, kernel).take()) {
            advice.gain *= kernel.metrics[weight] / total;
            if (kernel.file.ends_with(".cu") || kernel.file.ends_with(".cuh"))
                advice.cure = inCudaWords(advice.cure);
            if (advice.gain >= leastGain)
                all.push_back(std::move(advice));
        }
    }
    std::ranges::stable_sort(all, std::greater(), &Advice::gain);
    return all;
}

} // namespace kiln
