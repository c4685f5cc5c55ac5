#include "core/tools/checking/preparation.h"

#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/pipeline/computed_data.h"

namespace kiln {
namespace {

/// Each size that is asked about costs PoCL a compilation.
constexpr std::size_t mostAskedSizes = 12;

/// The largest sizes that divide the global one and make at most `most` work-items, dimension 0 first.
Shape dividingLocalSize(const Shape& global, std::uint64_t most, const DeviceLimits& limits)
{
    Shape local;
    for (std::size_t d = 0; d < global.size(); ++d) {
        std::uint64_t size = std::min({most, global[d], limits.groupExtent[d]});
        while (global[d] % size != 0)
            --size;
        local.push_back(size);
        most /= size;
    }
    return local;
}

} // namespace

DefaultLocalSizes chooseLocalSizes(const Plan& plan, const Report& report, const Control& control, bool asGpu)
{
    const DeviceInfo& device = report.target->device;
    DefaultLocalSizes sizes;
    struct Wanted
    {
        std::string kernel;
        std::uint64_t most = 0;
    };
    std::map<Shape, Wanted> wanted;
    std::vector<bool> isKnown(plan.launches.size());
    for (PlanWalker walker(plan); const Command* command = walker.next();) {
        const auto* number = std::get_if<PlanStep::Launch>(&command->step->action);
        if (!number || isKnown[number->index])
            continue;
        const LaunchPlan* launch = &plan.launches[number->index];
        isKnown[number->index] = command->turn == 0 && !dependsOnCounters(*launch);
        const LaunchValues values = evaluateLaunch(*launch, command->counters);
        sizes.largestGroup = std::max(sizes.largestGroup, elementCount(values.local));
        if (!values.local.empty() || values.isEmpty())
            continue;
        const KernelInfo* kernel = findNamed(findNamed(report.programs, launch->program)->kernels, launch->kernel);
        const std::uint64_t most = kernel->resources ? kernel->resources->groupSize : device.limits.groupSize;
        Wanted& entry = wanted.try_emplace(values.global, launch->kernel, most).first->second;
        entry.most = std::max<std::uint64_t>(std::min(entry.most, most), 1);
    }

    ipc::GetLocalSizes question{device.index};
    for (auto entry = wanted.rbegin(); entry != wanted.rend() && question.globalSizes.size() < mostAskedSizes; ++entry)
        question.globalSizes.push_back(entry->first);
    std::vector<Shape> answers;
    if (!wanted.empty() && !asGpu && device.type != DeviceType::Simulator)
        answers = report.target->driver->ask(question, {control.stop, control.timeout}).sizes;
    for (auto entry = wanted.rbegin(); entry != wanted.rend(); ++entry) {
        const auto& [global, launch] = *entry;
        const std::size_t position = sizes.byGlobalSize.size();
        const bool isDevices = position < answers.size() && elementCount(answers[position]) <= launch.most;
        const Shape local = isDevices
                              ? answers[position]
                              : dividingLocalSize(global, std::min<std::uint64_t>(launch.most, 256), device.limits);
        sizes.byGlobalSize.emplace_back(global, local);
        sizes.largestGroup = std::max(sizes.largestGroup, elementCount(local));
        if (position < 3)
            sizes.notes.push_back(fmt::format("{} has no local size. For {} it ran with {}, as {} would{}.",
                                              launch.kernel, formatShape(global), formatShape(local),
                                              isDevices ? device.name : "a GPU",
                                              elementCount(local) == 1 ? "; that hides races within a group" : ""));
    }
    return sizes;
}

PreparedRun planFor(Goal goal, Pipeline& pipeline, const Job& job, const Target& target, const Control& control,
                    Report& report)
{
    // The checks do not run here, so an expected file must not get in the way of smaller params.
    Workspace unchecked = *job.workspace;
    unchecked.checks.clear();
    report.workspace = std::make_shared<Workspace>(std::move(unchecked));
    std::optional<PreparedRun> run = pipeline.prepare(goal, job, &target, control, report);
    if (!job.isBare)
        report.workspace = job.workspace;
    if (!run)
        throw Error({Status::BuildError, "The sources have errors."});
    run->plan.checks.clear();
    computeData(pipeline, job, target, control, report, *run);
    report.plan = std::make_shared<Plan>(run->plan);
    return std::move(*run);
}

} // namespace kiln
