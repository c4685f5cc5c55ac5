#include "core/pipeline/finished_run.h"

#include <utility>

namespace kiln {

std::shared_ptr<FinishedRun> takeRun(Report& report, std::uint64_t revision, std::string caption)
{
    std::optional<RunResult> result = std::exchange(report.result, std::nullopt);
    if (!result || !report.target)
        return nullptr;
    return std::make_shared<FinishedRun>(std::move(*result), std::vector<LaunchTime>(), *report.target, revision,
                                         report.workspace, report.plan, report.built, StepPath(), report.benchmark,
                                         std::move(caption));
}

} // namespace kiln
