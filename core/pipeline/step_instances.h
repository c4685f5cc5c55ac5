#pragma once

#include "core/building/report.h"
#include "core/model/findings.h"
#include "core/model/plan.h"
#include "core/model/workspace.h"

namespace kiln {

/// Adds the step's place, its name and its loops' counters to an instance that a worker reported.
StepInstance completed(StepInstance instance, const Plan& plan, const Workspace& workspace);
std::vector<Finding> completed(std::vector<Finding> findings, const Plan& plan, const Workspace& workspace);

/// Runs `work`. If that throws a FailedAssertion, adds it to the report's findings and rethrows it.
void reportingAssertion(Report& report, const std::function<void()>& work);

} // namespace kiln
