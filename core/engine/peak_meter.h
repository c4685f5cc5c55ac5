#pragma once

#include "core/model/peaks.h"
#include "core/opencl/queue.h"

#include <functional>

namespace kiln {

/// Measures a device's ceilings in a few seconds. A kernel whose results are wrong is an Error, and gives no figure.
Peaks measurePeaks(const cl::Context& context, const cl::Queue& queue,
                   const std::function<void(const PeakProgress&)>& onProgress);

} // namespace kiln
