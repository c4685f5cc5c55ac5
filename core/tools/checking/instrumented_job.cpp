#include "core/tools/checking/instrumented_job.h"

#include "core/model/plan_walker.h"
#include "core/model/text.h"

#include <numeric>

namespace kiln {
namespace {

void joinAliases(std::vector<std::uint32_t>& aliases, std::uint32_t first, std::uint32_t second)
{
    const std::uint32_t kept = std::min(aliases[first], aliases[second]);
    const std::uint32_t dropped = std::max(aliases[first], aliases[second]);
    std::ranges::replace(aliases, dropped, kept);
}

/// The kernels that the plan launches, by program.
std::map<std::string, std::vector<KernelToInstrument>> kernelsLaunchedBy(const Plan& plan)
{
    std::map<std::string, std::vector<KernelToInstrument>> programs;
    std::set<std::pair<std::uint32_t, std::vector<std::uint32_t>>> seen;
    for (PlanWalker walker(plan); const Command* command = walker.next();) {
        const auto* step = std::get_if<PlanStep::Launch>(&command->step->action);
        if (!step || !seen.emplace(step->index, command->holders).second)
            continue;
        const LaunchPlan& launch = plan.launches[step->index];
        std::vector<KernelToInstrument>& kernels = programs[launch.program];
        auto kernel = std::ranges::find(kernels, launch.kernel, &KernelToInstrument::name);
        if (kernel == kernels.end()) {
            kernel = kernels.insert(kernel, {launch.kernel, std::vector<std::uint32_t>(launch.arguments.size())});
            std::iota(kernel->aliases.begin(), kernel->aliases.end(), 0);
        }
        std::map<std::uint32_t, std::uint32_t> firstByRoot;
        for (std::uint32_t i = 0; i < launch.arguments.size(); ++i) {
            if (const auto* buffer = std::get_if<ArgumentPlan::Buffer>(&launch.arguments[i].form)) {
                const std::uint32_t position = command->holders[buffer->index];
                const std::uint32_t root = plan.buffers[position].parent.value_or(position);
                joinAliases(kernel->aliases, firstByRoot.try_emplace(root, i).first->second, i);
            }
        }
    }
    return programs;
}

} // namespace

InstrumentedJob instrumentJob(Pipeline& pipeline, PreparedRun run, const Report& report,
                              const InstrumentedJobOptions& options, const Target& target, const Control& control)
{
    DefaultLocalSizes sizes = chooseLocalSizes(run.plan, report, control, options.hasGpuSizes);
    InstrumentedJob job{std::move(run), {.localSizes = std::move(sizes.byGlobalSize)}, std::move(sizes.notes)};
    InstrumentedRun& instrumented = job.setup.instrumented.emplace(
        InstrumentedRun{.instrumentation = options.instrumentation, .isPartial = options.isPartial});
    std::map<std::string, std::vector<KernelToInstrument>> launched = kernelsLaunchedBy(job.run.plan);
    for (const auto& original : report.built) {
        const bool hasSource = original->hasSource();
        const auto kernels = launched.find(original->name);
        const bool isWanted =
            kernels != launched.end() && (options.program.empty() || options.program == original->name);
        if (isWanted && !hasSource)
            job.sourceless.push_back(original->name);
        // A launch in a loop with no turns still needs its kernel.
        const auto isUnreached = [&](const LaunchPlan& launch) {
            return !launch.isDisabled() && launch.program == original->name
                && !(isWanted && hasSource && findNamed(kernels->second, launch.kernel));
        };
        if (std::ranges::any_of(job.run.plan.launches, isUnreached))
            buildOn(target, original->name, original->units, control);
        if (!isWanted || !hasSource)
            continue;
        control.announce("Instrumenting " + original->name);
        Instrumenter::Built copy =
            pipeline.instrumenter().build(*original, {options.instrumentation, kernels->second, options.isPartial},
                                          sizes.largestGroup, target, control);
        for (LaunchPlan& launch : job.run.plan.launches) {
            if (launch.program == original->name && findNamed(kernels->second, launch.kernel))
                launch.program = copy.name;
        }
        instrumented.programs[copy.name] = std::move(copy.program);
    }
    return job;
}

} // namespace kiln
