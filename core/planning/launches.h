#pragma once

#include "core/planning/planner.h"

namespace kiln {

struct FoundKernel
{
    const ProgramInfo* program = nullptr;
    const KernelInfo* kernel = nullptr;
};

/// The kernel that a launch names, or an Error that says why there is none.
FoundKernel findKernel(const LaunchSpec& launch, const std::vector<ProgramInfo>& programs);

/// What a launch gives a parameter, by name or by position; null if nothing.
const Value* argumentFor(const LaunchSpec& launch, const KernelInfo& kernel, std::size_t position);

/// A parameter's name, or "arg2" where the driver gave none.
std::string parameterName(const KernelInfo& kernel, std::size_t position);

/// Binds the arguments to the signature. Sizes and values are checked later, for each turn.
LaunchPlan planLaunch(const LaunchEntry& entry, const FoundKernel& found, const PlanContext& context, PreparedRun& run);

} // namespace kiln
