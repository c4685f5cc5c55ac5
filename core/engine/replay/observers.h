#pragma once

#include "core/engine/checking/launch_observer.h"
#include "core/model/replay.h"

// Each of these observes one launch, and fills in the result that it is given. All arguments must outlive it.

namespace kiln {

std::unique_ptr<LaunchObserver> makeTraceObserver(const DeviceState& device, const Plan& plan,
                                                  const TraceRequest& request, TraceRecord& record);
/// Adds the probe's buffers to `kept`.
std::unique_ptr<LaunchObserver> makeProbeObserver(DeviceState& device, const ProbeRequest& request, ProbeResult& result,
                                                  std::vector<ResidentBuffer>& kept);

} // namespace kiln
