#pragma once

#include "core/engine/checking/checked_launch.h"

namespace kiln {

/// The buffers that instrumented kernels add their counts to. core/instrumenter/counters.cl describes them.
class CounterTotals
{
public:
    explicit CounterTotals(const DeviceState& device)
        : m_device(device)
    {
    }

    /// Returns the buffer of the launch's kernel.
    const cl::Memory& addLaunch(const CheckedLaunch& launch, bool isPartial);
    /// In the order of their first launches.
    std::vector<ObservedKernel> read() const;

private:
    struct Entry
    {
        ObservedKernel observed;
        const InstrumentedProgram* program;
        const InstrumentedKernel* kernel;
        cl::Memory totals;
    };

    const DeviceState& m_device;
    std::vector<Entry> m_entries;
};

} // namespace kiln
