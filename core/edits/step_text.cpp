#include "core/edits/step_text.h"

#include "core/model/step_kinds.h"
#include "core/model/workspace_text.h"

#include <fmt/format.h>

namespace kiln {

StepText describe(const Step& step)
{
    if (const auto* launch = std::get_if<LaunchSpec>(&step.action))
        return {launch->kernel, joinFormulas(launch->global)};
    const StepParts parts = partsOf(step);
    const auto* repeat = std::get_if<RepeatSpec>(&step.action);
    return {std::string(parts.keyword),
            parts.joined() + (repeat && !repeat->counter.empty() ? " as " + repeat->counter : "")};
}

std::string titleOf(const Step& step)
{
    const StepText text = describe(step);
    const bool isLaunch = std::holds_alternative<LaunchSpec>(step.action);
    return isLaunch || text.detail.empty() ? text.name : text.name + " " + text.detail;
}

std::string orderingOf(const Step& step)
{
    std::vector<std::string> parts;
    if (!step.id.empty())
        parts.push_back("#" + step.id);
    if (!step.queue.empty())
        parts.push_back("on " + step.queue);
    if (!step.after.empty())
        parts.push_back("after " + joinFormulas(step.after));
    return fmt::format("{}", fmt::join(parts, " "));
}

} // namespace kiln
