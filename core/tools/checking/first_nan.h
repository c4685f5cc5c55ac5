#pragma once

#include "core/pipeline/pipeline.h"

namespace kiln {

struct NanRequest
{
    Job job;
    Target device;
    bool allowsInfinity = false;

    std::string allClear() const
    {
        return allowsInfinity ? "No step makes a NaN." : "No step turns finite data into a NaN or an infinity.";
    }
};

/// Runs a job one launch at a time, up to the first that turns finite data into a NaN or an infinity. The report's
/// result has the buffers as that launch left them, or as the run did if it has no finding, and no checks. Never
/// throws.
Report findFirstNan(Pipeline& pipeline, const NanRequest& request, const Control& control);

} // namespace kiln
