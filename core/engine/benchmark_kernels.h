#pragma once

#include "core/engine/device_state.h"
#include "core/os/clocks.h"

namespace kiln {

class BenchmarkKernels
{
public:
    BenchmarkKernels(DeviceState& device, bool isCold);

    /// The device's time for a kernel that does nothing, in nanoseconds.
    double launchLatency() const;
    /// Fills the device's caches with other data, if `isCold`.
    void evictCaches() const;
    std::uint64_t bytes() const { return m_sweep.bytes(); }

private:
    const DeviceState& m_device;
    cl::Memory m_sweep;
};

/// See HostLoad::waiting.
double waitingShare(const os::ProcessTimes& before, const os::ProcessTimes& after);

} // namespace kiln
