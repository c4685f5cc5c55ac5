#include "core/tools/profiling/profile.h"

#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln {

std::optional<Metric> KernelProfile::limit() const
{
    if (!metrics.find(Metric::BandwidthShare))
        return {};
    return metrics[Metric::BandwidthShare] >= metrics[Metric::ArithmeticShare] ? Metric::BandwidthShare
                                                                               : Metric::ArithmeticShare;
}

std::string_view Advice::key() const
{
    constexpr std::array keys{"uncoalesced", "bank_conflict",  "divergence",      "occupancy",
                              "spill",       "too_few_groups", "double_precision"};
    return keys.at(static_cast<std::size_t>(kind));
}

std::string_view Advice::title() const
{
    constexpr std::array titles{"Uncoalesced access", "Bank conflict",       "Divergence",      "Low occupancy",
                                "Register spill",     "Too few work-groups", "Double precision"};
    return titles.at(static_cast<std::size_t>(kind));
}

std::vector<MetricInfo> Profile::metricsToShow(const Metrics& kernel, const Metrics& baseline) const
{
    std::vector<MetricInfo> shown;
    std::ranges::copy_if(metricTable(), std::back_inserter(shown), [&](const MetricInfo& info) {
        return (kernel[info.metric] > 0 || baseline[info.metric] > 0)
            && (info.metric != Metric::CostShare || kernels.size() > 1);
    });
    return shown;
}

std::string Profile::labelOf(const MetricInfo& info) const
{
    return replaced(info.label, "{}", std::string(architecture.sectorName()) + "s");
}

std::string Profile::summary() const
{
    return advice.empty() ? fmt::format("No advice: Kiln sees no common cause of slowness on {}.", architecture.title)
                          : fmt::format("{} of advice for {}.", plural(advice.size(), "piece"), architecture.title);
}

void applyCeilings(Profile& profile, const Peaks& peaks)
{
    profile.peaks = peaks;
    for (KernelProfile& kernel : profile.kernels) {
        Metrics& metrics = kernel.metrics;
        const double time = metrics[Metric::Time], doubles = metrics[Metric::DoubleFlops];
        if (!metrics.find(Metric::DistinctRate) || peaks[Ceiling::Bandwidth] <= 0 || peaks[Ceiling::Fp32] <= 0)
            continue;
        const double shortest = (metrics[Metric::Flops] - doubles) / peaks[Ceiling::Fp32]
                              + (peaks[Ceiling::Fp64] > 0 ? doubles / peaks[Ceiling::Fp64] : 0);
        metrics.set(Metric::BandwidthShare, metrics[Metric::DistinctRate] / peaks[Ceiling::Bandwidth]);
        metrics.set(Metric::ArithmeticShare, shortest / time);
    }
}

std::string describeLimit(const KernelProfile& kernel)
{
    constexpr double nearShare = 0.5, cachedShare = 1.1;
    const std::optional<Metric> limit = kernel.limit();
    if (!limit)
        return {};
    const double share = kernel.metrics[*limit];
    const std::string_view name = *limit == Metric::BandwidthShare ? "bandwidth" : "arithmetic";
    if (share > cachedShare)
        return fmt::format("It passes the {} ceiling ({}): {}.", name, formatShare(share),
                           *limit == Metric::BandwidthShare ? "its data come from a cache"
                                                            : "the compiler removes some of the source's operations");
    return share >= nearShare
             ? fmt::format("It is limited by {}, at {} of that ceiling.", name, formatShare(share))
             : fmt::format("Neither ceiling limits it; the nearer is {}, at {}.", name, formatShare(share));
}

std::string describeCost(const AccessProfile& access, const Architecture& architecture)
{
    if (!access.isSeen())
        return {};
    const std::string actual = fmt::format("{:.3g}", access.cost / access.warpExecutions);
    const std::string fewest = fmt::format("{:.3g}", access.fewest / access.warpExecutions);
    return fmt::format("{} {}{} per {}{}", actual, access.hasBanks ? "pass" : architecture.sectorName(),
                       actual == "1" ? "" : (access.hasBanks ? "es" : "s"), architecture.isCpu() ? "vector" : "warp",
                       actual == fewest ? "" : fmt::format(", where {} would do", fewest));
}

std::string describeStrides(const AccessProfile& access)
{
    std::vector<std::string> parts;
    for (const auto& [stride, between] :
         {std::pair(access.laneStride, "work-items"), std::pair(access.turnStride, "iterations")}) {
        if (stride.share >= regularShare)
            parts.push_back(fmt::format("{}{} B between {}", stride.bytes < 0 ? "−" : "",
                                        formatCount(std::abs(stride.bytes)), between));
        else if (stride.share > 0)
            parts.push_back(fmt::format("irregular between {}", between));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describeKind(const CountedAccess& access)
{
    constexpr std::array kinds{"load", "store", "atomic"};
    return fmt::format("{} {}", access.isImage ? "image" : spaceName(access.space),
                       kinds.at(static_cast<std::size_t>(access.kind)));
}

} // namespace kiln
