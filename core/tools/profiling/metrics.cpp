#include "core/tools/profiling/metrics.h"

#include "core/model/benchmark.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <cmath>

namespace kiln {

const std::array<MetricInfo, metricCount>& metricTable()
{
    using enum Basis;
    using enum MetricInfo::Unit;
    static constexpr std::array<MetricInfo, metricCount> table{{
        {Metric::Time, "time_ns", "Time", Measured, Nanoseconds},
        {Metric::RequestedRate, "requested_gbps", "Requested bytes per second", Measured, GigabytesPerSecond},
        {Metric::DistinctRate, "distinct_gbps", "Distinct bytes per second", Measured, GigabytesPerSecond},
        {Metric::FlopRate, "gflops", "FLOPs per second", Measured, GigaflopsPerSecond},
        {Metric::BandwidthShare, "bandwidth_share", "Share of the bandwidth ceiling", Measured, Share},
        {Metric::ArithmeticShare, "arithmetic_share", "Share of the arithmetic ceiling", Measured, Share},
        {Metric::Launches, "launches", "Launches"},
        {Metric::Items, "work_items", "Work-items"},
        {Metric::Groups, "work_groups", "Work-groups"},
        {Metric::Executions, "executions", "Executions"},
        {Metric::Flops, "flops", "FLOPs"},
        {Metric::DoubleFlops, "double_flops", "FLOPs in double precision"},
        {Metric::GlobalLoadBytes, "global_load_bytes", "Global loads, requested", Counted, Bytes},
        {Metric::DistinctLoadBytes, "distinct_load_bytes", "Global loads, distinct", Counted, Bytes},
        {Metric::GlobalStoreBytes, "global_store_bytes", "Global stores, requested", Counted, Bytes},
        {Metric::DistinctStoreBytes, "distinct_store_bytes", "Global stores, distinct", Counted, Bytes},
        {Metric::LocalLoadBytes, "local_load_bytes", "Local loads", Counted, Bytes},
        {Metric::LocalStoreBytes, "local_store_bytes", "Local stores", Counted, Bytes},
        {Metric::ConstantLoadBytes, "constant_load_bytes", "Constant loads", Counted, Bytes},
        {Metric::Atomics, "atomics", "Atomics"},
        {Metric::Barriers, "barriers", "Barriers"},
        {Metric::ActiveLanes, "active_lanes", "Active lanes", Modelled, Share},
        {Metric::LoadSectors, "global_load_sectors", "Global load {}", Modelled},
        {Metric::FewestLoadSectors, "fewest_global_load_sectors", "Global load {}, fewest", Modelled},
        {Metric::StoreSectors, "global_store_sectors", "Global store {}", Modelled},
        {Metric::FewestStoreSectors, "fewest_global_store_sectors", "Global store {}, fewest", Modelled},
        {Metric::LoadPasses, "local_load_passes", "Local load passes", Modelled},
        {Metric::FewestLoadPasses, "fewest_local_load_passes", "Local load passes, fewest", Modelled},
        {Metric::StorePasses, "local_store_passes", "Local store passes", Modelled},
        {Metric::FewestStorePasses, "fewest_local_store_passes", "Local store passes, fewest", Modelled},
        {Metric::Registers, "registers", "Registers", Modelled},
        {Metric::Occupancy, "occupancy", "Occupancy", Modelled, Share},
        {Metric::CostShare, "cost_share", "Share of the cost", Modelled, Share},
    }};
    static_assert(std::ranges::is_sorted(table, {}, &MetricInfo::metric));
    return table;
}

std::string MetricInfo::text(double value) const
{
    const auto whole = static_cast<std::uint64_t>(std::clamp(std::round(value), 0.0, 1e19));
    switch (unit) {
    case Unit::Bytes: return formatBytes(whole);
    case Unit::Share: return formatShare(value);
    case Unit::Nanoseconds: return formatDuration(value);
    case Unit::GigabytesPerSecond: return formatRate(value, "GB/s");
    case Unit::GigaflopsPerSecond: return formatRate(value, "GFLOP/s");
    case Unit::Count: break;
    }
    return formatCount(whole);
}

std::string Metrics::text(Metric metric) const
{
    const std::optional<double> value = find(metric);
    return value ? metricTable().at(static_cast<std::size_t>(metric)).text(*value) : "";
}

std::string formatShare(double share)
{
    return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.0995 ? 1 : 0);
}

std::string formatBriefly(double count)
{
    if (count < 9999.5)
        return formatCount(static_cast<std::uint64_t>(std::round(count)));
    for (const char prefix : {'k', 'M', 'G', 'T'}) {
        count /= 1000;
        if (count < 999.5)
            return fmt::format("{:.3g}{}", count, prefix);
    }
    return fmt::format("{:.3g}P", count / 1000);
}

} // namespace kiln
