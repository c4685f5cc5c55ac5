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

    /// Starts a build on another thread, unless there has been one.
    void prepare(const Variant& variant);
    /// Never waits. False for ever after a build that failed.
    bool isReady(const Variant& variant) const;
    /// Refuses if the build failed.
    void await(const Variant& variant) const;

    /// Over `count` numbers from `first` on, which is a multiple of 16. Bit n of `wanted` is for those whose index is n
    /// modulo 16.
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
