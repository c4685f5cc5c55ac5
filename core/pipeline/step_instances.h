#pragma once

#include "core/building/report.h"
#include "core/model/findings.h"
#include "core/model/plan.h"
#include "core/model/workspace.h"

namespace kiln {

/// A worker's moment, with its place, its name and its loops' counters.
StepInstance completed(StepInstance instance, const Plan& plan, const Workspace& workspace);
std::vector<Finding> completed(std::vector<Finding> findings, const Plan& plan, const Workspace& workspace);

/// Runs `work`, and adds a FailedAssertion that leaves it to the report's findings.
void reportingAssertion(Report& report, const std::function<void()>& work);

} // namespace kiln
