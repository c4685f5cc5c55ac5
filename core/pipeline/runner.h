#pragma once

#include "core/building/report.h"
#include "core/devices/targets.h"
#include "core/planning/planner.h"

namespace kiln {

struct RunRequest
{
    const PreparedRun& run;
    std::function<void()> rebuild; ///< builds the programs again in a new worker
    std::optional<Sampling> sampling;
    std::vector<const PreparedRun*> rivals{}; ///< their plans are sampled by turns with the run's
    bool isGuarded = false;
};

struct FinishedRequest
{
    RunResult result;
    std::chrono::steady_clock::time_point requested; ///< where the result's clock starts
    bool hasPrinted = false;
};

std::uint64_t newRunId();

/// Sends the files that the worker lacks, and makes it drop any that are not in `files`.
void sendData(const std::vector<DataFile>& files, Driver& driver, const Control& control);

/// Sends a plan's data and runs it, on a target that has built its programs. If the worker crashes, hangs or is
/// stopped, the Error names the kernel and the likely cause.
FinishedRequest runPlan(const RunRequest& request, const Target& target, const Control& control);

} // namespace kiln
