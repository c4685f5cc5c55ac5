#pragma once

#include "core/engine/checking/launch_observer.h"

namespace kiln {

/// The arguments must outlive the result.
std::unique_ptr<LaunchObserver> makeProfileObserver(const DeviceState& device, const StepSetup& setup);
std::unique_ptr<LaunchObserver> makeTouchObserver(const DeviceState& device, const StepSetup& setup);
std::unique_ptr<LaunchObserver> makeClockObserver(const DeviceState& device);

/// Null if the run's hooks need none.
inline std::unique_ptr<LaunchObserver> observerFor(const DeviceState& device, const StepSetup& setup)
{
    switch (setup.instrumented->instrumentation) {
    case Instrumentation::Profile: return makeProfileObserver(device, setup);
    case Instrumentation::Touches: return makeTouchObserver(device, setup);
    case Instrumentation::Clocks: return makeClockObserver(device);
    default: return {};
    }
}

} // namespace kiln
