#pragma once

#include "core/model/benchmark.h"

#include <array>

// A device's measured ceilings. docs/devices.md gives the method.

namespace kiln {

/// In the order that they are measured.
enum class Ceiling {
    Bandwidth,
    Fp32,
    Fp64,
    Fp16,
    Int32,
    Upload,
    Download,
    PlainUpload,
    PlainDownload,
    Latency,
    RoundTrip
};

struct CeilingName
{
    std::string_view key, label, unit;
};

constexpr std::array ceilingNames{
    CeilingName{"bandwidth_gbps", "Global memory", "GB/s"},
    CeilingName{"fp32_gflops", "float", "GFLOP/s"},
    CeilingName{"fp64_gflops", "double", "GFLOP/s"},
    CeilingName{"fp16_gflops", "half", "GFLOP/s"},
    CeilingName{"int32_giops", "int", "GIOP/s"},
    CeilingName{"write_gbps", "To the device, pinned", "GB/s"},
    CeilingName{"read_gbps", "To the host, pinned", "GB/s"},
    CeilingName{"pageable_write_gbps", "To the device, pageable", "GB/s"},
    CeilingName{"pageable_read_gbps", "To the host, pageable", "GB/s"},
    CeilingName{"launch_latency_ns", "Launch, queued to started", "ns"},
    CeilingName{"round_trip_ns", "Launch and wait", "ns"},
};

struct Peaks
{
    std::array<double, ceilingNames.size()> figures{}; ///< 0 where the device lacks the type
    bool wasBusy = false; ///< a CPU device shared its processors with other work
    bool isHostTimed = false;

    static constexpr std::string_view busyWarning =
        "The machine was busy, so these ceilings are too low. Measure again when it is idle.";

    double& operator[](Ceiling ceiling) { return figures.at(static_cast<std::size_t>(ceiling)); }
    double operator[](Ceiling ceiling) const { return figures.at(static_cast<std::size_t>(ceiling)); }
    /// With its unit.
    std::string text(Ceiling ceiling) const;

    /// In percent; 0 where the timing declares no bytes, or no flops.
    double bandwidthShare(const Timing& timing) const;
    double arithmeticShare(const Timing& timing) const; ///< of the float rate

    bool operator==(const Peaks&) const = default;
};

/// A progress report with the figures measured so far.
struct PeakProgress
{
    Peaks peaks;
    Ceiling next = Ceiling::Bandwidth;
};

} // namespace kiln
