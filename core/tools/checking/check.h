#pragma once

#include "core/pipeline/pipeline.h"

namespace kiln {

struct CheckRequest
{
    Job job;
    Target device;
    bool isPartial = false; ///< run only each launch's first and last work-group, and each loop's first iterations
    bool isBoundsOnly = false;
    std::uint64_t shadowBytes = 0; ///< the most shadow memory for one pass; 0 is half of what the buffers leave
    bool keepsLastRun = false; ///< use a new worker if the device has room for that, so that the last run's data stay
};

struct CheckProgress
{
    std::string activity; ///< "Checking: 12%, about 3 min left"
    double fraction = 0;
    std::optional<double> secondsLeft;
    std::vector<Finding> findings; ///< all so far
};

struct CheckReport
{
    /// Has the findings, however the check ended. If it has a result, its target holds the data.
    Report report;
    std::vector<Finding> accepted; ///< by comments in the source
    std::vector<std::string> gaps; ///< what was not checked
    std::vector<std::string> notes;
    std::vector<KernelCounts> counts;
    std::int64_t deviceTime = 0; ///< of the instrumented kernels and the clearing of their shadow, in nanoseconds
    bool hasEnded = false; ///< no pass was cut short

    bool isComplete() const { return hasEnded && gaps.empty(); }
    /// The summary says "clean" only if the check was complete.
    std::string summary() const;
};

/// Runs instrumented copies of a job's kernels, to find their faults and to count their work. Never throws.
CheckReport checkOnDevice(Pipeline& pipeline, const CheckRequest& request, const Control& control,
                          const std::function<void(const CheckProgress&)>& onProgress);

/// The job with other values for some params. Those that it lacks are passed over.
Job withParams(Job job, const std::map<std::string, std::string>& params);

} // namespace kiln
