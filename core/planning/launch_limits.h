#pragma once

#include "core/planning/planner.h"

namespace kiln {

/// Whether a program's last work-group in each dimension may be smaller than the others.
enum class PartialGroups { Allowed, NotInThisBuild, NotOnThisDevice };

PartialGroups partialGroupsOf(const std::string& program, const PlanContext& context);

/// Refuses sizes that the kernel or the device cannot take. Drivers answer these with a bare code, or by aborting.
void checkLaunch(const LaunchPlan& launch, const LaunchValues& values, const KernelInfo& kernel,
                 const DeviceInfo* device, PartialGroups partialGroups, PreparedRun& run);

} // namespace kiln
