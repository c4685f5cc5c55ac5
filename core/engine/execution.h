#pragma once

#include "core/data/generate.h"
#include "core/engine/device_state.h"
#include "core/engine/progress_reporter.h"

namespace kiln {

struct ExecutionOptions
{
    bool stepwise = false; ///< announce and await each launch
    ProgressCallback onProgress;
};

/// Writes the buffers' first contents, runs the steps and makes the checks. The buffers stay in `device`.
RunResult execute(DeviceState& device, const Plan& plan, const ArrayStore& arrays, const ExecutionOptions& options);

} // namespace kiln
