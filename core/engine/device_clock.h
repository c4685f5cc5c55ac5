#pragma once

#include "core/opencl/queue.h"

#include <chrono>
#include <limits>

namespace kiln {

/// Decides whether a device's event times are reliable. It compares the times of ordinary events with the host's clock,
/// which needs no extra command, and runs a test kernel only once they look wrong.
class DeviceClock
{
public:
    using HostTime = std::chrono::steady_clock::time_point;

    /// Both arguments must outlive this object.
    DeviceClock(const cl::Context& context, const cl::Queue& queue);

    /// Whether the clock has proved unreliable. Commands must then be awaited one by one and timed on the host.
    bool isFalse() const { return m_state == State::False; }

    /// Takes a command's own times, and the host's before it was queued and after it had ended.
    void observe(const Event& times, bool isKernel, HostTime before, HostTime after);
    /// Tests the clock if what was observed looks wrong. Returns whether it has just proved false, so that the times
    /// taken so far are void. No command may be in flight.
    bool review();
    /// Like review(), but it tests a clock that looks right too. Each clock is tested once at most.
    bool test();

    /// Launches a kernel, waits for it, and returns its time in nanoseconds by whichever clock is reliable.
    double time(const cl::Kernel& kernel, const LaunchValues& sizes) const;

private:
    enum class State { Plausible, Suspect, True, False };

    bool keepsTime() const;

    const cl::Context& m_context;
    const cl::Queue& m_queue;
    double m_resolution;
    State m_state;
    std::optional<HostTime> m_origin; ///< of the first observation
    /// The observations so far put the device's clock minus the host's clock between these two bounds.
    double m_leastOffset = -std::numeric_limits<double>::infinity();
    double m_mostOffset = std::numeric_limits<double>::infinity();
};

} // namespace kiln
