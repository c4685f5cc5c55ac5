#pragma once

#include "core/engine/checking/launch_observer.h"

namespace kiln {

/// The buffer in which kernels leave samples of their warps' work. core/instrumenter/profile.cl describes it.
class SamplePool
{
public:
    /// The arguments must outlive this.
    SamplePool(const DeviceState& device, const InstrumentedRun& run);

    /// Sets the pool and the settings of its hooks.
    void prepare(const CheckedLaunch& launch, HookArguments& hooks);
    /// Forms the warps, and adds what they did to the kernels' blocks.
    void analyse(std::vector<ObservedKernel>& kernels) const;

private:
    const DeviceState& m_device;
    const InstrumentedRun& m_run;
    std::map<const InstrumentedKernel*, std::uint32_t> m_firstStates;
    std::uint32_t m_states = 1; ///< the first is the header
    std::uint32_t m_exactWords = 0; ///< for each kernel
    std::uint32_t m_launches = 0;
    cl::Memory m_memory;
};

} // namespace kiln
