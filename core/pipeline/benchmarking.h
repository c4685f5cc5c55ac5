#pragma once

#include "core/building/report.h"
#include "core/planning/planner.h"

namespace kiln {

/// Renames a baseline job's programs, so that the worker can hold them beside the new ones.
Job asBaseline(Job job);

/// Turns a worker's samples into a benchmark, with its verdicts and warnings. `baselineRun` is the baseline's run, if
/// it was sampled too; `notes` are the warnings so far.
Benchmark summarise(const Measurements& measured, bool isHostTimed, const PreparedRun& run,
                    const PreparedRun* baselineRun, const Job& job, const DeviceInfo& device,
                    std::vector<std::string> notes);

/// Throws an Error with Status::Failed if anything is slower than its baseline.
void refuseSlower(const Benchmark& benchmark);

} // namespace kiln
