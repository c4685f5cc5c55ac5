#include "core/tools/tuning/variant_worker.h"

#include "core/data/sampling.h"
#include "core/model/params.h"
#include "core/model/stopwatch.h"
#include "core/model/text.h"

#include "core/pipeline/run_watch.h"
#include "core/pipeline/runner.h"
#include "core/tools/checking/device_comparison.h"
#include <utility>

namespace kiln {
namespace {

constexpr std::size_t residentVariants = 32;

bool endsSearch(Status status)
{
    return status == Status::Stopped || status == Status::Disconnected;
}

/// Adds the declared work of what is timed, and the register count of the kernel that uses the most.
void addFigures(const PreparedRun& run, const Report& report, std::optional<std::uint32_t> timed, VariantResult& result)
{
    bool lacksBytes = false, lacksFlops = false;
    for (std::size_t i = 0; i < run.work.size(); ++i) {
        const LaunchWork& work = run.work[i];
        if (work.launches == 0 || timed.value_or(i) != i)
            continue;
        lacksBytes = lacksBytes || work.bytes == 0;
        lacksFlops = lacksFlops || work.flops == 0;
        result.bytes = lacksBytes ? 0 : result.bytes + work.bytes;
        result.flops = lacksFlops ? 0 : result.flops + work.flops;
        const LaunchPlan& launch = run.plan.launches[i];
        if (const auto& resources =
                findNamed(findNamed(report.programs, launch.program)->kernels, launch.kernel)->resources)
            result.registers = std::max(result.registers, resources->registers);
    }
}

/// Whether one launch writes a buffer and a later one reads it, so that a fault in it shows in other outputs.
bool feedsLaterLaunch(const Plan& plan, const std::string& name)
{
    bool isWritten = false;
    for (const LaunchPlan& launch : plan.launches) {
        const bool wasWritten = isWritten;
        for (const ArgumentPlan& argument : launch.arguments) {
            const auto* buffer = std::get_if<ArgumentPlan::Buffer>(&argument.form);
            if (!buffer || plan.buffers[buffer->index].layout.name != name)
                continue;
            if (wasWritten && buffer->isRead)
                return true;
            isWritten = isWritten || buffer->isWritten;
        }
    }
    return false;
}

std::string describeVerification(const Trial& trial, const TrialResult& result)
{
    if (!trial.plan.checks.empty())
        return fmt::format("Each variant must pass the workspace's {}.", plural(trial.plan.checks.size(), "check"));
    std::vector<std::string> parts;
    for (const auto& [name, isCompared, isBlank, tolerance] : result.comparisons) {
        if (isCompared)
            parts.push_back(!tolerance                  ? name + " within a tolerance for each field's type and size"
                            : *tolerance == Tolerance() ? name + " exactly"
                                                        : fmt::format("{} within {}", name, describe(*tolerance)));
    }
    return fmt::format("There are no checks, so each variant must give the untuned variant's {}.",
                       fmt::join(parts, "; "));
}

} // namespace

SampleBudget searchBudget(const DeviceInfo& device, double bestTime)
{
    return device.type == DeviceType::Gpu ? SampleBudget{3, 30, 0.02, 1.2 * bestTime}
                                          : SampleBudget{3, 100, 0.1, 1.5 * bestTime};
}

VariantWorker::VariantWorker(const Target& target, std::shared_mutex& turns)
    : m_target{target.driver->clone(), target.device}
    , m_turns(turns)
{
}

void VariantWorker::replaceWorker()
{
    m_target.driver = m_target.driver->clone();
    m_slots.clear();
    m_reference = nullptr;
    m_hasRunOthers = false;
}

// A worker holds one program under each name, so each set of programs gets names of its own.
std::string VariantWorker::prefixFor(const std::string& programs)
{
    auto slot = std::ranges::find(m_slots, programs, &std::pair<std::string, std::size_t>::first);
    if (slot == m_slots.end()) {
        if (m_slots.size() < residentVariants)
            m_slots.emplace_back("", m_slots.size());
        (--slot)->first = programs;
        ++m_builds;
    }
    m_slots.splice(m_slots.begin(), m_slots, slot);
    return fmt::format("variant {}'s ", slot->second);
}

PreparedRun VariantWorker::prepare(const Job& job, const std::string& programs, const Control& control, Report& report)
{
    if (const auto known = m_unbuildable.find(programs); known != m_unbuildable.end())
        throw Error(known->second);
    const std::string prefix = prefixFor(programs);
    Job renamed = job;
    report.workspace = renamed.workspace = std::make_shared<Workspace>(withProgramPrefix(*job.workspace, prefix));
    std::shared_lock building(m_turns, std::defer_lock);
    if (m_target.device.type != DeviceType::Gpu)
        building.lock();
    std::optional<PreparedRun> run;
    Outcome outcome = attempt([&] { run = m_pipeline.prepare(Goal::Run, renamed, &m_target, control, report); });
    if (outcome.ok())
        return std::move(run).value();
    outcome = {outcome.status, replaced(outcome.message, prefix, ""), replaced(outcome.place, prefix, "")};
    if (outcome.status != Status::Invalid && !endsSearch(outcome.status))
        m_unbuildable[programs] = outcome;
    throw Error(outcome);
}

TrialResult VariantWorker::ask(const PreparedRun& run, Trial trial, ipc::Seconds limit, const Control& control)
{
    const bool isOwnLimit = limit.count() > 0 && (control.timeout.count() == 0 || limit < control.timeout);
    const Control quiet{control.stop, isOwnLimit ? limit : control.timeout};
    sendData(run.dataFiles, *m_target.driver, {control.stop, control.timeout});
    RunWatch watch(run, quiet);
    TrialResult result;
    const std::scoped_lock measuring(m_turns);
    const Stopwatch stopwatch;
    const Outcome outcome = attempt([&] {
        result = m_target.driver->ask(ipc::RunTrial{m_target.device.index, std::move(trial)},
                                      {quiet.stop, quiet.timeout, std::bind_front(&RunWatch::notice, &watch), true});
    });
    m_trialSeconds = stopwatch.seconds();
    if (outcome.status == Status::Timeout && isOwnLimit)
        throw Error(
            {Status::Timeout,
             fmt::format("It was still running after {} s, far longer than the untuned variant.", limit.count())});
    // Launches are queued ahead, so a crash may be a later one's.
    if (!outcome.ok())
        throw Error(watch.explain(outcome, outcome.status == Status::Timeout ? watch.launch() : nullptr));
    if (!result.overruns.empty()) {
        replaceWorker();
        throw Error({Status::Failed, result.overruns.front().message});
    }
    return result;
}

void VariantWorker::keepReference(const TrialOptions& options, const Control& control)
{
    if (m_reference == options.untuned)
        return;
    Outcome outcome = attempt([&] {
        Report report;
        const PreparedRun run = prepare(options.untuned->job, options.untuned->programs, control, report);
        m_referenceWrites = ask(run, {run.plan, Trial::Task::SetReference}, {}, control).changedInputs;
    });
    if (!outcome.ok()) {
        if (!endsSearch(outcome.status))
            outcome.message = "With no checks, the untuned variant is the reference, and it fails. " + outcome.message;
        throw Error(outcome);
    }
    m_reference = options.untuned;
}

// A kernel may cast const away, so a variant may write to those inputs that the untuned one writes to.
void VariantWorker::judgeInputs(const TrialResult& result, const TrialOptions& options, const Control& control)
{
    if (result.changedInputs.empty())
        return;
    const Outcome reference = attempt([&] { keepReference(options, control); });
    if (endsSearch(reference.status))
        throw Error(reference);
    for (const std::string& input : result.changedInputs) {
        if (!reference.ok() || !contains(m_referenceWrites, input))
            throw Error({Status::Failed, fmt::format("It writes to {}, which its kernels take as const. If that is "
                                                     "meant, remove the const.",
                                                     input)});
    }
}

void VariantWorker::judge(const Trial& trial, const TrialResult& result)
{
    const bool hasChecks = !trial.plan.checks.empty();
    if (result.checks.empty())
        refuse("It cannot be verified: there are no checks, and it has no output of the same size as the untuned "
               "variant's. Add a check.");
    m_verification = describeVerification(trial, result);
    for (const OutputComparison& output : result.comparisons) {
        if (!output.isCompared && !output.isBlank && !feedsLaterLaunch(trial.plan, output.buffer))
            refuse("It cannot be verified: there are no checks, and its output {} has another size than the untuned "
                   "variant's. Add a check.",
                   output.buffer);
        if (!output.isCompared)
            m_warnings.insert(fmt::format(
                "{} is not verified where its size differs from the untuned variant's. Add a check.", output.buffer));
        else if (output.isBlank)
            m_warnings.insert(
                fmt::format("The untuned variant leaves only zeros or NaNs in {}, as a variant that skips its "
                            "work would. Use other data.",
                            output.buffer));
    }
    if (const auto failed = std::ranges::find(result.checks, false, &CheckResult::passed);
        failed != result.checks.end())
        throw Error({Status::Failed,
                     fmt::format("{} {}", hasChecks ? "A check failed." : "It differs from the untuned variant.",
                                 describe(*failed))});
}

void VariantWorker::measure(const Variant& variant, const TrialOptions& options, const Control& control,
                            VariantResult& result)
{
    const Workspace& workspace = *variant.job.workspace;
    const bool needsReference = options.verifies && workspace.checks.empty();
    if (needsReference)
        keepReference(options, control);
    Report report;
    const Stopwatch building;
    Job job = variant.job;
    job.untuned = options.untuned ? options.untuned->job.workspace : nullptr;
    const PreparedRun run = prepare(job, variant.programs, control, report);
    result.buildSeconds = building.seconds();
    m_mostBytes = std::max(m_mostBytes, bytesOf(run.plan));
    addFigures(run, report, options.launch, result);
    Trial trial{.task = options.verifies ? Trial::Task::Verify : Trial::Task::OnlyTime, .launch = options.launch};
    trial.plan = run.plan;
    trial.budget = options.budget;
    if (const auto& tune = workspace.tune; needsReference && tune && !(tune->atol + tune->rtol + tune->ulp).empty())
        trial.tolerance = at(
            "tune", [&] { return planTolerance(tune->atol, tune->rtol, tune->ulp, resolveParams(workspace.params)); });
    TrialResult tried = ask(run, trial, options.limit, control);
    if (options.verifies) {
        judge(trial, tried);
        judgeInputs(tried, options, control);
    }
    result.isHostTimed = tried.isHostTimed;
    if (tried.isHostTimed)
        m_warnings.insert(hostClockWarning(m_target.device.name));
    result.samples = std::move(tried.samples);
    result.wasDropped = tried.wasDropped;
    if (!result.samples.empty())
        result.time = estimateMedian(result.samples);
}

VariantResult VariantWorker::runTrial(const Variant& variant, const TrialOptions& options, const Control& control)
{
    VariantResult result{variant.values};
    const bool wasUsed = std::exchange(m_hasRunOthers, true);
    const Outcome outcome = attempt([&] { measure(variant, options, control, result); });
    if (endsSearch(outcome.status))
        throw Error(outcome);
    if (outcome.status == Status::Crashed || outcome.status == Status::Timeout)
        replaceWorker();
    // A stray write can crash the worker much later, so only a crash in a new worker is certainly this variant's.
    if (outcome.status == Status::Crashed && wasUsed)
        return runTrial(variant, options, control);
    result.outcome = {outcome.status, outcome.text()};
    result.timestamp = std::time(nullptr);
    return result;
}

} // namespace kiln
