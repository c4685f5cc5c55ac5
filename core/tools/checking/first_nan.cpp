#include "core/tools/checking/first_nan.h"

#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/pipeline/step_instances.h"
#include "core/pipeline/stepped_run.h"
#include "core/tools/checking/instrumented_job.h"

namespace kiln {
namespace {

/// Returns the command of a step instance, and how many commands come before it.
std::pair<Command, std::uint64_t> commandAt(const Plan& plan, const StepInstance& instance)
{
    std::uint64_t before = 0;
    for (CommandOrder order(plan); std::optional<Command> command = order.next(); ++before) {
        if (command->step->label == instance.label && command->turn == instance.turn)
            return {std::move(*command), before};
    }
    refuse("The run has no such step.");
}

/// Repeats the run up to the end of the finding's launch, with that launch's program instrumented.
std::vector<Site> traceOrigin(Pipeline& pipeline, const PreparedRun& run, const Finding& finding, const Report& report,
                              const Control& control)
{
    const auto [command, before] = commandAt(run.plan, *finding.instance);
    const Instrumentation hooks =
        finding.message.ends_with("NaN.") ? Instrumentation::NanOrigin : Instrumentation::InfinityOrigin;
    InstrumentedJob job =
        instrumentJob(pipeline, run, report, {hooks, false, run.plan.launches[finding.instance->label].program},
                      *report.target, control);
    if (!job.sourceless.empty())
        refuse("The program has no source, since it is SPIR-V or a device binary.");
    const std::vector<BufferPlan>& buffers = run.plan.buffers;
    const auto name =
        std::ranges::find_if(buffers, [&](const BufferPlan& buffer) { return buffer.layout.name == finding.buffer; });
    job.setup.instrumented->watched = {*finding.instance, command.holders[name - buffers.begin()],
                                       static_cast<std::uint64_t>(*finding.index)};
    SteppedRun steps(job.run, *report.target, job.setup, control);
    const std::vector<Finding> found = steps.advance({StopCondition::Until::Count, before + 1}).findings;
    if (found.empty() || found.front().sites.empty())
        refuse("The instrumented kernel stored nothing in that element.");
    return found.front().sites;
}

/// Empty if the program has none of the options that let a compiler assume that numbers are finite or reorder them.
std::string adviceOnFastMath(const Report& report, const std::string& program)
{
    std::vector<std::string> options;
    for (const auto& built : report.built) {
        for (const std::string& option : built->units.front().source.options) {
            if (built->name == program
                && contains(
                    std::array{"-cl-fast-relaxed-math", "-cl-finite-math-only", "-cl-unsafe-math-optimizations"},
                    option))
                options.push_back(option);
        }
    }
    return options.empty()
             ? ""
             : fmt::format(
                 "The program is built with {}, so the compiler may drop tests such as isnan() and use less exact "
                 "functions. Try it without.",
                 fmt::join(options, " and "));
}

void addOrigin(Finding& finding, std::vector<Site> sites)
{
    finding.sites = std::move(sites);
    const Site& first = finding.sites.front();
    if (finding.sites.size() == 1) {
        finding.message += fmt::format(" Work-item {} stores it.", formatItem(first.item));
        if (finding.advice.empty())
            finding.advice = "No arithmetic in this launch makes it. It is a constant, an argument or too large for "
                             "the buffer's type.";
        return;
    }
    const Site& store = finding.sites.back();
    finding.message += fmt::format(" Work-item {} makes it{}.", formatItem(first.item),
                                   store.line == first.line && store.file == first.file
                                       ? ""
                                       : fmt::format(" here, and line {} stores it", store.line));
    finding.advice.clear();
    if (store.line == first.line && store.file == first.file)
        finding.sites.pop_back();
}

void searchForNan(Pipeline& pipeline, const PreparedRun& run, const NanRequest& request, const Control& control,
                  Report& report)
{
    const Target& target = request.device;
    std::optional<SteppedRun> steps;
    steps.emplace(run, target, StepSetup{.isGuarded = true}, control);
    StopReport stopReport =
        steps->advance({request.allowsInfinity ? StopCondition::Until::Nan : StopCondition::Until::NonFinite, 0, true});
    for (std::string& note : stopReport.notes)
        report.diagnostics.push_back({.severity = Severity::Warning, .message = std::move(note)});
    report.findings = completed(std::move(stopReport.findings), run.plan, *report.workspace);
    if (report.findings.empty()) {
        report.result = steps->result();
        return;
    }

    Finding& finding = report.findings.back();
    control.announce("Finding the line that makes the NaN");
    const Control quiet{control.stop, control.timeout};
    const Outcome traced = attempt([&] { addOrigin(finding, traceOrigin(pipeline, run, finding, report, quiet)); });
    if (traced.status == Status::Stopped)
        throw Error(traced);
    if (!traced.ok())
        report.diagnostics.push_back(
            {.severity = Severity::Note, .message = "The line is not known. " + traced.message});
    finding.advice =
        trimmed(finding.advice + " " + adviceOnFastMath(report, run.plan.launches[finding.instance->label].program));
    // The data to show are the original kernel's.
    for (const auto& program : report.built)
        buildOn(target, program->name, program->units, quiet);
    steps.emplace(run, target, StepSetup{.isGuarded = true}, quiet);
    steps->advance({StopCondition::Until::Count, stopReport.done});
    report.result = steps->result();
}

} // namespace

Report findFirstNan(Pipeline& pipeline, const NanRequest& request, const Control& control)
{
    Report report;
    report.outcome = attempt([&] {
        const PreparedRun run = planFor(Goal::Run, pipeline, request.job, request.device, control, report);
        reportingAssertion(report, [&] { searchForNan(pipeline, run, request, control, report); });
    });
    if (!report.findings.empty())
        report.outcome = {Status::Failed, describe(report.findings.back())};
    return report;
}

} // namespace kiln
