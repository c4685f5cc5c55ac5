#include "core/tools/checking/check.h"

#include "core/model/limits.h"
#include "core/model/params.h"
#include "core/model/plan_walker.h"
#include "core/model/text.h"
#include "core/pipeline/step_instances.h"
#include "core/pipeline/stepped_run.h"
#include "core/tools/checking/queue_races.h"
#include "core/tools/checking/simulation.h"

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

bool wasCutShort(const Outcome& outcome)
{
    return outcome.status == Status::Stopped || outcome.status == Status::Timeout
        || outcome.status == Status::Disconnected;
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
        PreparedRun run = planFor(Goal::Validate, pipeline, m_request.job, m_request.device, m_control, report);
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
        const std::uint64_t bytes = bytesOf(run.plan);
        const bool fits = bytes <= limits::raceBytes;
        const Simulation simulation(std::move(run), report, m_request.simulator, m_control);
        m_check.notes = simulation.notes();
        if (!fits)
            m_check.gaps.push_back(fmt::format(
                "Races were not looked for: the buffers have {}, and the limit for that is {}. Use smaller params.",
                formatBytes(bytes), formatBytes(limits::raceBytes)));

        m_start = std::chrono::steady_clock::now();
        if (const Outcome outcome = pass(simulation, {fits ? Task::BoundsAndRaces : Task::Bounds,
                                                      fits ? "Checking bounds and races" : "Checking bounds", 0, 0.45});
            !outcome.ok())
            throw Error(outcome);
        // Oclgrind dies on some valid kernels here, which is why this is a pass of its own.
        const Outcome second = pass(simulation, {Task::Uninitialized, "Checking for uninitialised values", 0.45, 0.9});
        if (wasCutShort(second))
            throw Error(second);
        if (!second.ok())
            m_check.gaps.push_back("The search for uninitialised values did not reach the end. " + second.message);
        m_check.hasEnded = true;
        if (const Outcome third = count(simulation); !third.ok())
            m_check.notes.push_back("There are no instruction counts. " + third.message);
    }

private:
    using Task = SimulatorSetup::Task;

    struct Pass
    {
        Task task;
        std::string_view title;
        double from, to; ///< its usual share of the time
    };

    Outcome count(const Simulation& simulation)
    {
        Outcome optimized = pass(simulation, {Task::Counts, "Counting instructions", 0.9, 1});
        if (optimized.ok() || wasCutShort(optimized))
            return optimized;
        Outcome plain = pass(simulation, {Task::UnoptimizedCounts, "Counting again, unoptimised", 0.7, 1});
        if (plain.ok())
            m_check.notes.emplace_back("The counts are from unoptimised code, and too high: on Oclgrind, the optimised "
                                       "code did not give the same data.");
        return plain;
    }

    Outcome pass(const Simulation& simulation, const Pass& pass)
    {
        Report& report = m_check.report;
        const std::vector<Finding> earlier = report.findings;
        std::stop_source stop;
        const std::stop_callback forward(m_control.stop, [&] { stop.request_stop(); });
        const Control control{stop.get_token(), m_control.timeout};
        std::string failure;
        double reached = 0;
        const auto take = [&](const SimulationProgress& progress) {
            report.findings = earlier;
            std::ranges::move(completed(progress.findings, *report.plan, *report.workspace),
                              std::back_inserter(report.findings));
            failure = progress.failure;
            if (!failure.empty())
                stop.request_stop();
            tell(pass, reached = progress.fraction);
        };
        Outcome outcome = attempt([&] {
            tell(pass, 0);
            StepSetup setup = simulation.setup();
            setup.wantsDigests = true;
            SteppedRun steps(simulation.run(), simulation.start(pass.task, m_request.isPartial, control),
                             std::move(setup), control);
            steps.onSimulation = take;
            StopReport stopReport;
            reportingAssertion(report, [&] { stopReport = steps.advance({}); });
            take({1, std::move(stopReport.findings)});
            if (!m_digests)
                m_digests = stopReport.digests;
            // A kernel with faults may give other data every time.
            if (pass.task == Task::Counts && earlier.empty() && stopReport.digests != *m_digests)
                refuse("The optimised code gave other data.");
            std::ranges::move(stopReport.notes, std::back_inserter(m_check.notes));
            std::ranges::move(stopReport.gaps, std::back_inserter(m_check.gaps));
            if (!SimulatorSetup{pass.task}.isCounting())
                return;
            m_check.counts = std::move(stopReport.counts);
            steps.advance({.namesForNext = true});
            report.result = steps.result();
            report.target = steps.target();
        });
        if (!failure.empty())
            return {Status::Invalid, failure + (failure.ends_with('.') || failure.ends_with('!') ? "" : ".")};
        const std::string where = fmt::format("at {:.0f}% of \"{}\"", 100 * reached, pass.title);
        if (outcome.status == Status::Stopped)
            outcome.message = fmt::format("Stopped {}; the rest was not checked.", where);
        if (outcome.status == Status::Timeout)
            outcome.message =
                fmt::format("The time limit of {} s ran out {}. Simulating is thousands of times slower than a device: "
                            "use smaller params or a partial check, or raise the limit.{}",
                            control.timeout.count(), where, reached == 0 ? " A loop may also never end." : "");
        if (outcome.status == Status::Crashed)
            outcome.message =
                "Oclgrind itself crashed. " + outcome.message.substr(0, outcome.message.find(" The likely"));
        return outcome;
    }

    void tell(const Pass& pass, double fraction) const
    {
        CheckProgress progress{.fraction = pass.from + (pass.to - pass.from) * fraction,
                               .findings = m_check.report.findings};
        const double elapsed = ipc::Seconds(std::chrono::steady_clock::now() - m_start).count();
        if (elapsed > 1.5 && progress.fraction > 0)
            progress.secondsLeft = elapsed * (1 - progress.fraction) / progress.fraction;
        progress.activity =
            fmt::format("{}: {:.0f}%{}", pass.title, 100 * progress.fraction,
                        progress.secondsLeft ? fmt::format(", about {} left", roughly(*progress.secondsLeft)) : "");
        m_control.announce(progress.activity);
        if (m_onProgress)
            m_onProgress(progress);
    }

    const CheckRequest& m_request;
    const Control& m_control;
    const std::function<void(const CheckProgress&)>& m_onProgress;
    CheckReport& m_check;
    std::chrono::steady_clock::time_point m_start;
    std::optional<std::vector<Digest>> m_digests; ///< of the first pass's data
};

/// A read outside an array or a race leaves the simulator with a value that it knows nothing about.
void pointToEarlierCauses(std::vector<Finding>& findings)
{
    const std::vector<Finding> all = findings;
    std::erase_if(findings, [&](const Finding& finding) {
        const auto isItsRead = [&](const Finding& other) {
            return other.kind == FindingKind::OutOfBounds && other.site().file == finding.site().file
                && other.site().line == finding.site().line && other.site().item == finding.site().item;
        };
        return finding.kind == FindingKind::Uninitialized && std::ranges::any_of(all, isItsRead);
    });
    for (Finding& finding : findings) {
        const auto mayCause = [&](const Finding& other) {
            return (other.kind == FindingKind::OutOfBounds
                    || (other.kind == FindingKind::Race && other.space == AddressSpace::Local))
                && other.instance->label <= finding.instance->label;
        };
        if (const auto cause = std::ranges::find_if(all, mayCause);
            finding.kind == FindingKind::Uninitialized && cause != all.end())
            finding.advice = fmt::format("This may follow from the {} at {}. Fix that first.",
                                         cause->kind == FindingKind::Race ? "race" : "access out of bounds",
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
                             "whole check at a smaller size.";
    }
}

} // namespace

std::string CheckReport::summary() const
{
    if (!report.findings.empty())
        return plural(report.findings.size(), "finding") + (isComplete() ? "." : " in the part that was checked.");
    if (!hasEnded)
        return report.outcome.text();
    return isComplete() ? "Clean: no access out of bounds, race, divergent barrier or uninitialised value."
                        : "No findings in the part that was checked. The rest may have some.";
}

CheckReport checkOnSimulator(Pipeline& pipeline, const CheckRequest& request, const Control& control,
                             const std::function<void(const CheckProgress&)>& onProgress)
{
    CheckReport check;
    Outcome& outcome = check.report.outcome;
    outcome = attempt([&] { Checker(request, control, onProgress, check).run(pipeline); });
    std::vector<Finding>& findings = check.report.findings;
    if (findings.empty())
        return check;
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::tuple(finding.kind == FindingKind::Uninitialized, finding.instance->label, finding.kind,
                          finding.site().line, finding.message);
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
