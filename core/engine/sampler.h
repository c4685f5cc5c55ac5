#pragma once

#include "core/data/content_store.h"
#include "core/engine/dispatcher.h"

namespace kiln {

/// A run whose buffers hold their initial contents.
struct ReadyRun
{
    DeviceState& device;
    const Plan& plan;
    ContentStore& contents;
    Dispatcher& dispatcher;
    Recorder& recorder;
    ProgressReporter& progress;
};

/// Returns the time from the first start to the last end of one pass's launches and transfers, and throws if it has
/// none. If the pass `loadsKernels`, as a first pass does, the driver's loading time is left out.
double timeOfSteps(const Plan& plan, std::span<const Event> events, bool loadsKernels);

/// Warms up, and runs the steps until their time is known. The buffers and the recorder are left with the last sample.
Measurements sample(const ReadyRun& run, const Sampling& sampling);

} // namespace kiln
