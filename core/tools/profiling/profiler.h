#pragma once

#include "core/pipeline/pipeline.h"
#include "core/tools/profiling/profile.h"

// Runs instrumented copies of a job's kernels, to see what they do.

namespace kiln {

struct ProfileRequest
{
    Job job;
    Target device;
    std::string architecture{}; ///< one of gpuArchitectureNames; empty for the device's own
};

struct ProfileReport
{
    Report report; ///< of the run that timed the original kernels; its target holds the data
    std::optional<Profile> profile; ///< also there if that run fails a check
};

/// Never throws.
ProfileReport profileOnDevice(Pipeline& pipeline, const ProfileRequest& request, const Control& control);

// Each of these takes one run, and throws an Error.

/// The kernels' bytes and FLOPs, for a benchmark's rates.
CountedWork countWork(Pipeline& pipeline, const ProfileRequest& request, const Control& control);
TouchMap mapTouches(Pipeline& pipeline, const ProfileRequest& request, const std::string& buffer,
                    const Control& control);
std::vector<GroupTimeline> timeGroups(Pipeline& pipeline, const ProfileRequest& request, const Control& control);

CountedWork countedWorkOf(const Profile& profile);

/// "x: 768 of 1,024 elements touched, 2.5 times on average and 9 at most."
std::string describe(const TouchMap& map);
std::string describe(const GroupTimeline& timeline);

} // namespace kiln
