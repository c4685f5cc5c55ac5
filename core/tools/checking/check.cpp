#include "core/tools/checking/check.h"

#include "core/model/params.h"
#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/pipeline/step_instances.h"
#include "core/pipeline/stepped_run.h"
#include "core/tools/checking/acceptance.h"
#include "core/tools/checking/instrumented_job.h"
#include "core/tools/checking/queue_races.h"

namespace kiln {
namespace {

constexpr std::uint64_t partialTurns = 4;

/// Returns whether any loop may have lost an iteration.
bool shortenLoops(std::vector<PlanStep>& steps)
{
    bool isShorter = false;
    for (PlanStep& step : steps) {
        auto* repeat = std::get_if<PlanStep::Repeat>(&step.action);
        if (!repeat)
            continue;
        Expression& count = repeat->count;
        isShorter =
            shortenLoops(repeat->steps) || isShorter || !count.isConstant() || count.evaluate().toSize() > partialTurns;
        const auto root = static_cast<std::uint32_t>(count.nodes.size() - 1);
        count.nodes.insert(count.nodes.end(),
                           {{.constant = partialTurns}, {.op = Expression::Op::Min, .a = root, .b = root + 1}});
    }
    return isShorter;
}

/// The plan trusts `const`, but a kernel may only read through a pointer that lacks it, or may cast it away.
Plan withKnownReaders(Plan plan, const std::vector<ProgramInfo>& programs)
{
    for (LaunchPlan& launch : plan.launches) {
        if (launch.isDisabled())
            continue;
        const KernelInfo* kernel = findNamed(findNamed(programs, launch.program)->kernels, launch.kernel);
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            if (auto* buffer = std::get_if<ArgumentPlan::Buffer>(&launch.arguments[i].form))
                buffer->isWritten = !kernel->parameters.at(i).isOnlyRead;
        }
    }
    return plan;
}

std::string roughly(double seconds)
{
    return seconds < 90      ? fmt::format("{:.0f} s", std::max(seconds, 1.0))
         : seconds < 90 * 60 ? fmt::format("{:.0f} min", seconds / 60)
                             : fmt::format("{:.0f} h", seconds / 3600);
}

/// The first `earlier` findings are of other passes, which may have met the same cause in other elements.
void addCause(std::vector<Finding>& findings, std::size_t earlier, Finding finding)
{
    for (Finding& known : std::span(findings).first(earlier)) {
        if (causeOf(known) == causeOf(finding))
            return known.addCountOf(finding);
    }
    findings.push_back(std::move(finding));
}

class Checker
{
public:
    Checker(const CheckRequest& request, const Control& control,
            const std::function<void(const CheckProgress&)>& onProgress, CheckReport& check)
        : m_request(request)
        , m_control(control)
        , m_onProgress(onProgress)
        , m_check(check)
    {
    }

    void run(Pipeline& pipeline)
    {
        Report& report = m_check.report;
        Job checked = m_request.job;
        checked.isChecked = true;
        PreparedRun run = planFor(Goal::Validate, pipeline, checked, m_request.device, m_control, report);
        QueueRaces races = findQueueRaces(withKnownReaders(run.plan, report.programs), m_control.stop);
        report.findings = completed(std::move(races.findings), run.plan, *report.workspace);
        m_check.gaps = std::move(races.gaps);
        if (m_request.isPartial) {
            m_check.gaps.push_back(fmt::format(
                "Only the first and the last work-group of each launch ran{}. So races between groups are missed, and "
                "later steps saw unfinished data.",
                shortenLoops(run.plan.steps) ? fmt::format(", and only {} turns of each loop", partialTurns) : ""));
            report.plan = std::make_shared<Plan>(run.plan);
        }
        if (m_request.isBoundsOnly)
            m_check.gaps.emplace_back("Only bounds and alignment were checked.");

        Target target = m_request.device;
        if (m_request.keepsLastRun && bytesOf(run.plan) <= target.device.limits.globalBytes / 8)
            target.driver = target.driver->clone();
        const Instrumentation hooks = m_request.isBoundsOnly ? Instrumentation::Bounds : Instrumentation::Full;
        InstrumentedJob job =
            instrumentJob(pipeline, std::move(run), report, {hooks, m_request.isPartial}, target, m_control);
        m_check.notes = job.notes;
        for (const std::string& program : job.sourceless) {
            const std::string gap =
                fmt::format("{} has no source to check, since it is SPIR-V or a device binary. Run it "
                            "with guards, which catch writes near a buffer.",
                            inQuotes(program));
            if (job.setup.instrumented->programs.empty())
                refuse("{}", gap);
            m_check.gaps.push_back(gap);
        }
        job.setup.instrumented->shadowBytes = m_request.shadowBytes;
        m_start = std::chrono::steady_clock::now();
        for (std::uint32_t& number = job.setup.instrumented->pass; number < m_passes; ++number)
            pass(job, target);
        m_check.hasEnded = true;
        if (m_passes > 1)
            m_check.notes.push_back(
                fmt::format("The shadow memory did not fit at once, so the steps ran {} times.", m_passes));
    }

private:
    void pass(const InstrumentedJob& job, const Target& target)
    {
        Report& report = m_check.report;
        const std::uint32_t number = job.setup.instrumented->pass;
        const std::vector<Finding> earlier = report.findings;
        double reached = 0;
        const auto take = [&](const StepProgress& progress) {
            report.findings = earlier;
            for (Finding& finding : completed(progress.findings, *report.plan, *report.workspace))
                addCause(report.findings, earlier.size(), std::move(finding));
            tell(reached = (number + progress.fraction) / m_passes);
        };
        Outcome outcome = attempt([&] {
            take({});
            SteppedRun steps(job.run, target, job.setup,
                             {m_control.stop, m_control.timeout, {}, number == 0 ? m_control.onOutput : nullptr});
            steps.onProgress = take;
            StopReport stopReport;
            reportingAssertion(report, [&] { stopReport = steps.advance({.namesForNext = true}); });
            m_passes = std::max(m_passes, stopReport.passes);
            m_check.deviceTime += stopReport.deviceTime;
            take({1, std::move(stopReport.findings)});
            std::ranges::copy_if(stopReport.gaps, std::back_inserter(m_check.gaps),
                                 [&](const std::string& gap) { return !contains(m_check.gaps, gap); });
            if (number == 0)
                std::ranges::transform(stopReport.observations.kernels, std::back_inserter(m_check.counts), countsOf);
            if (number + 1 < m_passes)
                return;
            report.result = steps.result(false); // without the instrumented kernels' times
            report.target = target;
        });
        if (outcome.status == Status::Stopped)
            outcome.message = fmt::format("Stopped at {:.0f}%; the rest was not checked.", 100 * reached);
        if (outcome.status == Status::Timeout)
            outcome.message += " Check is several times slower than a run; a partial check is faster.";
        if (!outcome.ok())
            throw Error(outcome);
    }

    void tell(double fraction) const
    {
        CheckProgress progress{.fraction = fraction, .findings = m_check.report.findings};
        std::erase_if(progress.findings, [&](const Finding& finding) { return isAccepted(finding, m_check.report); });
        const double elapsed = ipc::Seconds(std::chrono::steady_clock::now() - m_start).count();
        if (elapsed > 1.5 && fraction > 0)
            progress.secondsLeft = elapsed * (1 - fraction) / fraction;
        progress.activity =
            fraction == 0
                ? "Checking"
                : fmt::format("Checking: {:.0f}%{}", 100 * fraction,
                              progress.secondsLeft ? fmt::format(", about {} left", roughly(*progress.secondsLeft))
                                                   : "");
        m_control.announce(progress.activity);
        if (m_onProgress)
            m_onProgress(progress);
    }

    const CheckRequest& m_request;
    const Control& m_control;
    const std::function<void(const CheckProgress&)>& m_onProgress;
    CheckReport& m_check;
    std::chrono::steady_clock::time_point m_start;
    std::uint32_t m_passes = 1; ///< known once the first has ended
};

/// An uninitialised index or divisor explains the fault on its line, and a race may explain an uninitialised value.
void pointToEarlierCauses(std::vector<Finding>& findings)
{
    const std::vector<Finding> all = findings;
    std::erase_if(findings, [&](const Finding& finding) {
        const auto isItsValue = [&](const Finding& other) {
            return other.kind == FindingKind::Uninitialized && other.buffer.empty()
                && other.site().file == finding.site().file && other.site().line == finding.site().line
                && other.site().item == finding.site().item;
        };
        return (finding.kind == FindingKind::OutOfBounds || finding.kind == FindingKind::DivisionByZero)
            && std::ranges::any_of(all, isItsValue);
    });
    for (Finding& finding : findings) {
        const auto mayCause = [&](const Finding& other) {
            const bool isFirst = finding.kind == FindingKind::Uninitialized
                                   ? other.space == AddressSpace::Local
                                         && (other.kind == FindingKind::Race || other.kind == FindingKind::OutOfBounds)
                                   : finding.kind == FindingKind::OutOfBounds && other.kind == FindingKind::Overflow;
            return isFirst && other.instance->label == finding.instance->label;
        };
        if (const auto cause = std::ranges::find_if(all, mayCause); cause != all.end())
            finding.advice = fmt::format("This may follow from the {} at {}. Fix that first.",
                                         cause->kind == FindingKind::Race       ? "race"
                                         : cause->kind == FindingKind::Overflow ? "overflow"
                                                                                : "access out of bounds",
                                         describe(cause->site()));
    }
}

/// In a partial check, only the first launch has the data that it would have in a run.
void doubtLaterLaunches(std::vector<Finding>& findings, const Plan& plan)
{
    CommandOrder order(plan);
    std::optional<Command> first = order.next();
    while (first && !first->step->is<PlanStep::Launch>())
        first = order.next();
    for (Finding& finding : findings) {
        const bool isFromPlan = finding.kind == FindingKind::Race && finding.sites.empty();
        if (first && !isFromPlan && (finding.instance->label != first->step->label || finding.instance->turn > 0))
            finding.advice = "Doubtful: earlier launches ran only in part, and left data unfinished. Confirm it with a "
                             "whole check.";
    }
}

} // namespace

std::string CheckReport::summary() const
{
    const std::string others =
        accepted.empty() ? "" : fmt::format(" Comments accept {}.", plural(accepted.size(), "finding"));
    if (!report.findings.empty())
        return plural(report.findings.size(), "finding") + (isComplete() ? "." : " in the part that was checked.")
             + others;
    if (!hasEnded)
        return report.outcome.text();
    if (!isComplete())
        return "No findings in the part that was checked. The rest may have some." + others;
    return accepted.empty() ? "Clean: no access out of bounds, race, divergent barrier, uninitialised value, signed "
                              "overflow or division by zero."
                            : "No new findings." + others;
}

CheckReport checkOnDevice(Pipeline& pipeline, const CheckRequest& request, const Control& control,
                          const std::function<void(const CheckProgress&)>& onProgress)
{
    CheckReport check;
    Outcome& outcome = check.report.outcome;
    outcome = attempt([&] { Checker(request, control, onProgress, check).run(pipeline); });
    std::vector<Finding>& findings = check.report.findings;
    const auto accepted = std::ranges::stable_partition(
        findings, [&](const Finding& finding) { return !isAccepted(finding, check.report); });
    std::ranges::move(accepted, std::back_inserter(check.accepted));
    findings.erase(accepted.begin(), accepted.end());
    if (findings.empty())
        return check;
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::tuple(finding.kind == FindingKind::Uninitialized, finding.instance->label,
                          finding.kind != FindingKind::Overflow, finding.kind, finding.site().line, finding.message);
    });
    pointToEarlierCauses(findings);
    if (request.isPartial)
        doubtLaterLaunches(findings, *check.report.plan);
    if (!outcome.ok())
        check.gaps.push_back(outcome.message);
    outcome = {Status::Failed,
               check.summary() + (findings.size() > 1 ? " The first: " : " ") + describe(findings.front())};
    return check;
}

Job withParams(Job job, const std::map<std::string, std::string>& params)
{
    Workspace workspace = *job.workspace;
    for (const auto& [name, value] : params) {
        if (findNamed(workspace.params, name))
            setParam(workspace, name, value);
    }
    if (!params.empty())
        job.workspace = std::make_shared<Workspace>(std::move(workspace));
    return job;
}

} // namespace kiln
