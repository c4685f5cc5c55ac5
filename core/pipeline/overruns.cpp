#include "core/pipeline/overruns.h"

#include "core/pipeline/step_instances.h"
#include "core/pipeline/stepped_run.h"

namespace kiln {
namespace {

// This runs in another worker, so that the first still has the run's data to show.
void findOverrunningLaunches(const PreparedRun& run, const Target& target, const Control& control, Report& report)
{
    control.announce("Finding the kernel that wrote outside a buffer");
    const Control quiet{control.stop, control.timeout};
    std::vector<Finding> found;
    const Outcome outcome = attempt([&] {
        SteppedRun again(run, cloneTarget(target, report, quiet), {.isGuarded = true}, quiet);
        for (StopReport stopReport; !stopReport.isEnd && found.size() < report.findings.size();) {
            stopReport = again.advance({StopCondition::Until::GuardHit});
            std::ranges::move(stopReport.findings, std::back_inserter(found));
        }
    });
    if (!found.empty())
        report.findings = std::move(found);
    else
        report.diagnostics.push_back(
            {.severity = Severity::Note,
             .message =
                 "A second run, one launch at a time, could not tell which launch it was. "
                 + (outcome.ok() ? "It stayed inside the buffers, so the fault may be a race." : outcome.message)});
}

} // namespace

void reportOverruns(const PreparedRun& run, const Target& target, const Control& control, Report& report)
{
    target.driver->markForRestart();
    report.findings = report.result->overruns;
    if (run.launchCount == 1) {
        const auto launch = std::ranges::find(run.work, 1U, &LaunchWork::launches) - run.work.begin();
        const auto event = std::ranges::find(report.result->events, launch, &Event::label);
        for (Finding& finding : report.findings)
            finding.instance = StepInstance{static_cast<std::uint32_t>(launch),
                                            event == report.result->events.end() ? 0 : event->turn};
    } else {
        findOverrunningLaunches(run, target, control, report);
    }
    report.findings = completed(std::move(report.findings), run.plan, *report.workspace);
    throw Error({Status::Failed, describe(report.findings.front())});
}

} // namespace kiln
