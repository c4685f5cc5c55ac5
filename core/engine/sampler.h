#pragma once

#include "core/data/content_store.h"
#include "core/engine/dispatcher.h"

namespace kiln {

/// A run whose buffers hold their first contents.
struct ReadyRun
{
    DeviceState& device;
    const Plan& plan;
    ContentStore& contents;
    Dispatcher& dispatcher;
    Recorder& recorder;
    ProgressReporter& progress;
};

/// From the first start to the last end of one pass's launches and transfers. An Error if it has none.
double timeOfSteps(const Plan& plan, std::span<const Event> events);

/// Warms up, and runs the steps until their time is known. The buffers and the recorder are left with the last sample.
Measurements sample(const ReadyRun& run, const Sampling& sampling);

} // namespace kiln
