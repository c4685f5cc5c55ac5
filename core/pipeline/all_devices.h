#pragma once

#include "core/building/report.h"
#include "core/sources/job.h"

namespace kiln {

struct DeviceBuild
{
    DeviceInfo device;
    Report report;
    double nanoseconds = 0;
};

/// Builds the job for each target, and returns the results in the same order. The drivers work in parallel, each on one
/// of its devices at a time. No other thread may use them meanwhile.
std::vector<DeviceBuild> buildForAll(const Job& job, const std::vector<Target>& targets, const Control& control);

/// Returns success if all builds succeeded, and otherwise the most serious failure, with its device's name.
Outcome overallOutcome(const std::vector<DeviceBuild>& builds);

/// "2 kernels, 1 warning", or why the build failed.
std::string describeBuild(const Report& report);

} // namespace kiln
