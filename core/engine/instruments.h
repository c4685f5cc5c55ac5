#pragma once

#include "core/engine/device_state.h"

namespace kiln {

/// Kiln's own kernels for a benchmark.
class Instruments
{
public:
    Instruments(DeviceState& device, bool isCold);

    /// The device's time for a kernel that does nothing, in nanoseconds.
    double launchLatency() const;
    /// Fills the device's caches with other data, if `isCold`.
    void evictCaches() const;
    std::uint64_t bytes() const { return m_sweep.bytes(); }

private:
    const DeviceState& m_device;
    cl::Memory m_sweep;
};

/// What the system's scheduler has counted for this process, in nanoseconds.
struct ProcessTimes
{
    double running = 0;
    double waiting = 0; ///< ready to run, while the processors had other work
};

ProcessTimes processTimes();
/// See HostLoad::waiting.
double waitingShare(const ProcessTimes& before, const ProcessTimes& after);
/// processTimes().running, cheaply.
double processorTime();

} // namespace kiln
