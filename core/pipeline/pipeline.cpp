#include "core/pipeline/pipeline.h"

#include "core/edits/guess.h"
#include "core/model/params.h"
#include "core/pipeline/benchmarking.h"
#include "core/pipeline/computed_data.h"
#include "core/pipeline/overruns.h"
#include "core/pipeline/runner.h"
#include "core/pipeline/step_instances.h"
#include "core/planning/steps.h"

#include <utility>

namespace kiln {
namespace {

void judge(const RunResult& result)
{
    const auto failed = std::ranges::find(result.checks, false, &CheckResult::passed);
    if (failed != result.checks.end())
        throw Error({Status::Failed, "A check failed. " + describe(*failed)});
}

bool runs(Goal goal)
{
    return goal == Goal::Run || goal == Goal::Bench;
}

/// Puts the session's own spans in front of the worker's, whose clock starts with the request.
void prependSpans(RunResult& result, std::vector<HostSpan> spans, std::int64_t requested)
{
    for (Event& event : result.events) {
        for (std::int64_t* time : {&event.queued, &event.submitted, &event.started, &event.ended})
            *time += requested;
    }
    for (HostSpan& span : result.host)
        spans.push_back({span.kind, span.start + requested, span.end + requested, std::move(span.name)});
    result.host = std::move(spans);
}

} // namespace

std::optional<PreparedRun> Pipeline::prepare(Goal goal, const Job& job, const Target* target, const Control& control,
                                             Report& report)
{
    Scope scope = resolveParams(job.workspace->params);
    if (runs(goal) && job.lastStep.empty())
        planSteps(*job.workspace, scope);
    if (runs(goal))
        prepareToCompute({report.workspace, job.files});
    // Another machine gets only the programs that the steps need, unless the user asks to build them all.
    const bool skipsUnused = goal != Goal::Inspect && goal != Goal::Build && target && !target->device.host.empty();
    m_builder.perform({job, scope, target, control, goal != Goal::Inspect, skipsUnused, goal == Goal::Build}, report);
    for (const std::string& path : pythonFilesOf(*report.workspace))
        report.files.push_back(job.files.resolve(path));
    // While a source has errors its signatures are unreliable, and would only give misleading complaints.
    if (goal == Goal::Build || report.hasSourceErrors)
        return {};

    if (job.isBare) {
        Workspace guessed = *job.workspace;
        guessWorkspace(guessed, report.programs.front(), job.kernel);
        report.workspace = std::make_shared<Workspace>(std::move(guessed));
        scope = resolveParams(report.workspace->params);
    }
    const auto workspace =
        job.lastStep.empty() ? report.workspace : std::make_shared<Workspace>(upTo(*report.workspace, job.lastStep));
    PreparedRun run =
        prepareRun({*workspace, scope, report.programs, job.files, target ? &target->device : nullptr, control.stop});
    std::ranges::copy(run.warnings, std::back_inserter(report.diagnostics));
    for (CheckPlan& check : run.plan.checks)
        check.rejectsUnwritten = check.rejectsUnwritten || job.isStrict;
    if (runs(goal)) {
        m_layouts.confirm(run.plan, report, *target, control);
        computeData(*this, job, *target, control, report, run);
    }
    return run;
}

void Pipeline::reach(Goal goal, const Job& job, const Target* target, const Control& control, Report& report)
{
    const auto start = std::chrono::steady_clock::now();
    const auto since = [&](auto time) { return std::chrono::nanoseconds(time - start).count(); };
    const std::optional<PreparedRun> run = prepare(goal, job, target, control, report);
    if (!run || !runs(goal))
        return;
    report.plan = std::make_shared<Plan>(run->plan);
    RunRequest request{*run, [&] { rebuildOn(*target, report, control); }};
    if (goal == Goal::Run) {
        const std::int64_t planned = since(std::chrono::steady_clock::now());
        request.isGuarded = job.isGuarded;
        FinishedRequest finished = runPlan(request, *target, control);
        std::vector<HostSpan> spans{{HostSpan::Kind::Build, 0, since(run->began)},
                                    {HostSpan::Kind::Plan, since(run->began), planned}};
        if (!run->dataFiles.empty())
            spans.push_back({HostSpan::Kind::Generate, planned, since(finished.requested), "data files"});
        prependSpans(finished.result, std::move(spans), since(finished.requested));
        if (finished.result.isHostTimed)
            report.diagnostics.push_back(
                {.severity = Severity::Warning, .message = hostClockWarning(target->device.name)});
        if (!report.result.emplace(std::move(finished.result)).overruns.empty())
            reportOverruns(*run, *target, control, report);
        return judge(*report.result);
    }

    std::optional<PreparedRun> baselineRun;
    std::string failure;
    if (job.baseline && job.baseline->job) {
        Report unused{.workspace = asBaseline(*job.baseline->job).workspace};
        FileContext files = job.baseline->job->files;
        files.mayRunPython = files.mayRunPython || (job.files.mayRunPython && files.folder == job.files.folder);
        const Outcome outcome = attempt([&] {
            baselineRun = prepare(goal, {unused.workspace, files}, target, control, unused);
        });
        if (outcome.status == Status::Stopped || outcome.status == Status::Disconnected)
            throw Error(outcome);
        failure = outcome.text();
        request.rebuild(); // in case the baseline took the worker down
    }
    request.sampling = Sampling{job.isCold};
    if (baselineRun)
        request.rivals = {&*baselineRun};
    FinishedRequest finished = runPlan(request, *target, control);
    const Measurements measured = std::exchange(finished.result.measurements, {}).value();
    std::vector<std::string> notes;
    if (failure += baselineRun ? measured.rivals.front().failure : ""; !failure.empty())
        notes.push_back("The baseline could not take turns with this run. " + failure);
    if (finished.hasPrinted)
        notes.emplace_back("A kernel calls printf, which is timed too. Only a run shows the text.");
    report.benchmark = summarise(measured, finished.result.isHostTimed, *run, baselineRun ? &*baselineRun : nullptr,
                                 job, target->device, std::move(notes));
    judge(report.result.emplace(std::move(finished.result)));
}

Report Pipeline::perform(Goal goal, const Job& job, const Target* target, const Control& control)
{
    Report report{.workspace = job.workspace};
    report.outcome = attempt([&] { reportingAssertion(report, [&] { reach(goal, job, target, control, report); }); });
    return report;
}

} // namespace kiln
