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

/// Builds for each target, and answers in their order. The drivers work at once, each on its own devices in turn. No
/// other thread may use them meanwhile.
std::vector<DeviceBuild> buildForAll(const Job& job, const std::vector<Target>& targets, const Control& control);

/// Ok if all are; else the gravest failure, with its device's name.
Outcome overallOutcome(const std::vector<DeviceBuild>& builds);

/// "2 kernels, 1 warning", or why the build failed.
std::string describeBuild(const Report& report);

} // namespace kiln
