#pragma once

#include "core/data/content_store.h"
#include "core/engine/device_state.h"
#include "core/engine/progress_reporter.h"

namespace kiln {

struct ExecutionOptions
{
    bool stepwise = false; ///< announce and await each launch
    bool isInteractive = false; ///< keep generated inputs, and the last run's outputs
    ProgressCallback onProgress;
    std::optional<Sampling> sampling;
    bool isGuarded = false;
    bool keepsInputs = false; ///< as isInteractive does
};

/// Writes the buffers' initial contents, runs the steps (many times for a benchmark), and runs the checks. The buffers
/// stay in `device`.
RunResult execute(DeviceState& device, const Plan& plan, ContentStore& contents, const ExecutionOptions& options);

} // namespace kiln
