#include "core/edits/step_text.h"

#include "core/model/overloaded.h"
#include "core/model/workspace_text.h"

#include <fmt/format.h>

namespace kiln {

StepText describe(const Step& step)
{
    const Overloaded text{
        [](const LaunchSpec& launch) {
            return StepText{launch.kernel, joinFormulas(launch.global)};
        },
        [](const RepeatSpec& repeat) {
            return StepText{"repeat", repeat.count + (repeat.counter.empty() ? "" : " as " + repeat.counter)};
        },
        [](const SwapSpec& swap) {
            return StepText{"swap", swap.first + " ↔ " + swap.second};
        },
        [](const CopySpec& copy) {
            return StepText{"copy", copy.from + " → " + copy.to};
        },
        [](const ResetSpec& reset) {
            return StepText{"reset", reset.buffer};
        },
        [](const ReadSpec& read) {
            return StepText{"read", read.buffer};
        },
        [](const BarrierSpec&) { return StepText{"barrier"}; },
        [](const MarkerSpec&) { return StepText{"marker"}; },
        [](const SignalSpec& signal) {
            return StepText{"signal", signal.event};
        },
    };
    return std::visit(text, step.action);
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
