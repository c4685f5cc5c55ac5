#include "core/session/pipeline.h"

#include "core/model/params.h"
#include "core/session/planning/guess.h"
#include "core/session/planning/steps.h"
#include "core/session/runner.h"

namespace kiln {
namespace {

void judge(const RunResult& result)
{
    const auto failed = std::ranges::find(result.checks, false, &CheckResult::passed);
    if (failed != result.checks.end())
        throw Error({Status::Failed, "A check failed. " + describe(*failed)});
}

} // namespace

void Pipeline::reach(Goal goal, const Job& job, const Target* target, const Control& control, Report& report)
{
    Scope scope = resolveParams(job.workspace->params);
    const bool runs = goal == Goal::Run || goal == Goal::Bench;
    if (runs && job.lastStep.empty())
        planSteps(*job.workspace, scope);
    m_builder.perform({job, scope, target, control, goal != Goal::Inspect}, report);
    // While a source has errors its signatures are unreliable, and would only give misleading complaints.
    if (goal == Goal::Build || report.hasSourceErrors)
        return;

    if (job.isBare) {
        Workspace guessed = *job.workspace;
        guessWorkspace(guessed, report.programs.front(), job.kernel);
        report.workspace = std::make_shared<Workspace>(std::move(guessed));
        scope = resolveParams(report.workspace->params);
    }
    const Workspace workspace = job.lastStep.empty() ? Workspace() : upTo(*report.workspace, job.lastStep);
    const PreparedRun run = prepareRun({job.lastStep.empty() ? *report.workspace : workspace, scope, report.programs,
                                        job.files, target ? &target->device : nullptr, control.stop});
    std::ranges::copy(run.warnings, std::back_inserter(report.diagnostics));
    if (!runs)
        return;
    report.plan = std::make_shared<Plan>(run.plan);
    m_layouts.confirm(run.plan, report, *target, control);
    const auto rebuild = [&] {
        for (const auto& program : report.built)
            buildOn(*target, program->name, program->units, control);
    };
    judge(report.result.emplace(runPlan(run, *target, control, rebuild)));
}

Report Pipeline::perform(Goal goal, const Job& job, const Target* target, const Control& control)
{
    Report report{.workspace = job.workspace};
    report.outcome = attempt([&] { reach(goal, job, target, control, report); });
    return report;
}

} // namespace kiln
