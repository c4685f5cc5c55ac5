#pragma once

#include "core/session/planning/planner.h"

namespace kiln {

/// Refuses sizes that the kernel or the device cannot take. Drivers answer these with a bare code, or by aborting.
void checkLaunch(const LaunchPlan& launch, const LaunchValues& values, const KernelInfo& kernel,
                 const DeviceInfo* device, PreparedRun& run);

} // namespace kiln
