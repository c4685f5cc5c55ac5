#pragma once

#include "core/model/variant_results.h"
#include "core/pipeline/pipeline.h"

namespace kiln {

struct TestReport
{
    Report report; ///< Its outcome is the first failure's, and its diagnostics are those of all runs.
    std::optional<TestGrid> grid{}; ///< absent if the workspace is at fault as a whole
};

/// Runs every variant, or only the one named, at every size. `onResult` gets the grid so far. Never throws.
TestReport testVariants(Pipeline& pipeline, const Job& job, const Target& target, const std::string& only,
                        const Control& control, const std::function<void(const TestGrid&)>& onResult = {});

} // namespace kiln
