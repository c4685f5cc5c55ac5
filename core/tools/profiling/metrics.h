#pragma once

#include <array>
#include <optional>
#include <string>

// The figures of a profile. docs/profile.md defines each.

namespace kiln {

enum class Metric {
    Time,
    RequestedRate,
    DistinctRate,
    FlopRate,
    BandwidthShare,
    ArithmeticShare,
    Launches,
    Items,
    Groups,
    Executions,
    Flops,
    DoubleFlops,
    GlobalLoadBytes,
    DistinctLoadBytes,
    GlobalStoreBytes,
    DistinctStoreBytes,
    LocalLoadBytes,
    LocalStoreBytes,
    ConstantLoadBytes,
    Atomics,
    Barriers,
    ActiveLanes,
    LoadSectors,
    FewestLoadSectors,
    StoreSectors,
    FewestStoreSectors,
    LoadPasses,
    FewestLoadPasses,
    StorePasses,
    FewestStorePasses,
    Registers,
    Occupancy,
    CostShare
};

/// How a figure comes about: from the device's clock, from the source's own work, or from an architecture's rules.
enum class Basis { Measured, Counted, Modelled };

constexpr std::array<std::string_view, 3> basisNames{"Measured", "Counted", "Modelled"};

struct MetricInfo
{
    enum class Unit { Count, Bytes, Share, Nanoseconds, GigabytesPerSecond, GigaflopsPerSecond };

    Metric metric = Metric::Time;
    std::string_view key; ///< in JSON
    std::string_view label; ///< "{}" stands for "sectors" or "cache lines"
    Basis basis = Basis::Counted;
    Unit unit = Unit::Count;

    std::string text(double value) const;
};

constexpr std::size_t metricCount = static_cast<std::size_t>(Metric::CostShare) + 1;

/// In the order of Metric.
const std::array<MetricInfo, metricCount>& metricTable();

/// The figures of a kernel or of a line.
class Metrics
{
public:
    std::optional<double> find(Metric metric) const { return m_values.at(static_cast<std::size_t>(metric)); }
    /// 0 if it is not known.
    double operator[](Metric metric) const { return find(metric).value_or(0); }
    void set(Metric metric, std::optional<double> value) { m_values.at(static_cast<std::size_t>(metric)) = value; }
    void add(Metric metric, double value) { set(metric, (*this)[metric] + value); }
    /// With its unit; empty if it is not known.
    std::string text(Metric metric) const;

    double globalBytes() const { return (*this)[Metric::GlobalLoadBytes] + (*this)[Metric::GlobalStoreBytes]; }
    double distinctBytes() const { return (*this)[Metric::DistinctLoadBytes] + (*this)[Metric::DistinctStoreBytes]; }

private:
    std::array<std::optional<double>, metricCount> m_values{};
};

/// "75%", with a decimal below 10%.
std::string formatShare(double share);
/// "4.19M": three digits, for where room is short.
std::string formatBriefly(double count);

} // namespace kiln
