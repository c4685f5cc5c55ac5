#pragma once

#include "core/pipeline/pipeline.h"
#include "core/planning/planner.h"

namespace kiln {

/// The local sizes for the launches that leave them to the driver, for a run of other code than the driver would size.
struct DefaultLocalSizes
{
    std::vector<std::pair<Shape, Shape>> byGlobalSize;
    std::uint64_t largestGroup = 1; ///< of all launches
    std::vector<std::string> notes;
};

/// Asks the report's device which sizes it would choose, or else chooses as a GPU would.
DefaultLocalSizes chooseLocalSizes(const Plan& plan, const Report& report, const Control& control, bool asGpu = false);

/// Builds and plans a job on a device, without its checks. An Error if that ends without a plan.
PreparedRun planFor(Goal goal, Pipeline& pipeline, const Job& job, const Target& target, const Control& control,
                    Report& report);

} // namespace kiln
