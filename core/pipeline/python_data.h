#pragma once

#include "core/building/report.h"
#include "core/planning/planner.h"

namespace kiln {

void warmUpPython();

/// A digest of all that a buffer's initial contents depend on.
std::string recipeOfBuffer(const Plan& plan, std::uint32_t buffer);

/// Gives the result of one of a run's Python functions. It first calls `need` with each array key that the function's
/// buffers depend on, which must bring the plan's data up to date.
DataFile callPython(const ComputedData& wanted, const PreparedRun& run, const FileContext& files,
                    const Control& control, Report& report, const std::function<void(const std::string&)>& need);

} // namespace kiln
