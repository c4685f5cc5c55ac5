#pragma once

#include "core/data/statistics.h"
#include "core/engine/device_state.h"

#include <future>

namespace kiln {

/// The builds of summary_kernel.cl on one device.
class SummaryKernels
{
public:
    struct Variant
    {
        Scalar scalar = Scalar::Float;
        bool hasLaneMask = false; ///< some lanes do not count
        bool usesDoubles = true;

        auto operator<=>(const Variant&) const = default;
    };

    struct Result
    {
        std::vector<StatisticsBuilder::Part> parts;
        std::int64_t kernelTime = 0;
    };

    explicit SummaryKernels(const DeviceState& device);

    bool isGpu() const { return m_isGpu; }
    bool hasDoubles() const { return m_hasDoubles; }
    std::uint64_t computeUnits() const { return m_computeUnits; }
    /// Whether the device would give the host's answer.
    bool canDo(const Variant& variant) const;

    /// Starts building the variant on another thread, unless a build has already been started.
    void prepare(const Variant& variant);
    /// Never blocks. It stays false after a failed build.
    bool isReady(const Variant& variant) const;
    /// Waits for the build, and throws if it failed.
    void await(const Variant& variant) const;

    /// Summarises `count` numbers from `first`, which is a multiple of 16. Bit n of `wanted` selects the numbers whose
    /// index is n modulo 16.
    Result run(const Variant& variant, const cl::Memory& memory, std::uint64_t first, std::uint64_t count,
               std::uint32_t wanted);

private:
    struct Build
    {
        Outcome outcome;
        std::vector<cl::Kernel> kernels;
        std::uint64_t groupSize = 0;
    };

    Build build(const Variant& variant) const;

    const DeviceState& m_device;
    bool m_isGpu, m_hasDoubles, m_keepsDenormals;
    std::uint64_t m_computeUnits;
    std::optional<cl::Memory> m_parts;
    std::map<Variant, std::shared_future<Build>> m_builds;
};

} // namespace kiln
