#pragma once

#include "core/pipeline/pipeline.h"

namespace kiln {

struct CheckRequest
{
    Job job;
    Target device; ///< the real device to simulate
    std::optional<Target> simulator;
    bool isPartial = false; ///< run only each launch's first and last work-group, and each loop's first iterations
};

struct CheckProgress
{
    std::string activity; ///< "Checking bounds and races: 12%, about 3 min left"
    double fraction = 0;
    std::optional<double> secondsLeft;
    std::vector<Finding> findings; ///< all so far
};

struct CheckReport
{
    /// Has the findings, however the check ended. If it has a result, its target is the simulator that holds the data.
    Report report;
    std::vector<std::string> gaps; ///< what was not checked
    std::vector<std::string> notes;
    std::vector<KernelCounts> counts;
    bool hasEnded = false; ///< no pass was cut short

    bool isComplete() const { return hasEnded && gaps.empty(); }
    /// The summary says "clean" only if the check was complete.
    std::string summary() const;
};

/// Runs a job on the simulator, to find accesses out of bounds, races, divergence and uninitialised values, and to
/// count instructions. Never throws.
CheckReport checkOnSimulator(Pipeline& pipeline, const CheckRequest& request, const Control& control,
                             const std::function<void(const CheckProgress&)>& onProgress);

/// The job with other values for some params. Those that it lacks are passed over.
Job withParams(Job job, const std::map<std::string, std::string>& params);

} // namespace kiln
