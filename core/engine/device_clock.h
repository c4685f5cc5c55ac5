#pragma once

#include "core/opencl/queue.h"

#include <chrono>
#include <limits>

namespace kiln {

/// Decides whether a device's event times can be believed. It compares the events that pass by with the host's clock,
/// which costs no command, and runs a test kernel only once they look wrong.
class DeviceClock
{
public:
    using HostTime = std::chrono::steady_clock::time_point;

    /// Both must outlive this.
    DeviceClock(const cl::Context& context, const cl::Queue& queue);

    /// If so, commands must be awaited one by one and timed on the host.
    bool isFalse() const { return m_state == State::False; }

    /// Takes a command's own times, and the host's before it was queued and after it had ended.
    void observe(const Event& times, bool isKernel, HostTime before, HostTime after);
    /// Tests the clock if what was observed looks wrong. Returns whether it has just proved false, so that the times
    /// taken so far are void. No command may be in flight.
    bool review();
    /// Like review(), but it tests a clock that looks right too. Each clock is tested once at most.
    bool test();

    /// Launches a kernel, waits for it, and gives its time in nanoseconds by the clock that can be believed.
    double time(const cl::Kernel& kernel, const LaunchValues& sizes) const;

private:
    enum class State { Plausible, Suspect, True, False };

    bool keepsTime() const;

    const cl::Context& m_context;
    const cl::Queue& m_queue;
    double m_resolution;
    State m_state;
    std::optional<HostTime> m_origin; ///< of the first observation
    /// The device's clock less the host's lies between these, by what has been observed.
    double m_leastOffset = -std::numeric_limits<double>::infinity();
    double m_mostOffset = std::numeric_limits<double>::infinity();
};

} // namespace kiln
