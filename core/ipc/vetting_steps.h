#pragma once

#include "core/model/replay.h"
#include "core/model/stepping.h"

// A part of Vetter: the answers about findings and stepped runs.

namespace kiln::ipc {

void vetFindings(const Plan& plan, std::vector<Finding>& findings);
void vetProgress(const Plan& plan, StepProgress& progress);
void vetStopReport(const Plan& plan, StopReport& stopReport);
void vetRecord(const TraceRequest& request, TraceRecord& record);
void vetProbe(const ProbeRequest& request, ProbeResult& result);
void vetLocalSizes(const std::vector<Shape>& globalSizes, const std::vector<Shape>& localSizes);

} // namespace kiln::ipc
