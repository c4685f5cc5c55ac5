#pragma once

#include "core/model/debugging.h"
#include "core/model/stepping.h"

// A part of Vetter: the answers about findings and stepped runs.

namespace kiln::ipc {

void vetFindings(const Plan& plan, std::vector<Finding>& findings);
void vetProgress(const Plan& plan, StepProgress& progress);
void vetStopReport(const Plan& plan, StopReport& stopReport);
void vetStop(const Plan& plan, const DebugCommand& command, DebugState& state);
void vetLocalSizes(const std::vector<Shape>& globalSizes, const std::vector<Shape>& localSizes);

} // namespace kiln::ipc
