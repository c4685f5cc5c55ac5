#include "core/engine/stepping/stepper.h"

#include "core/engine/allocation.h"
#include "core/engine/collection.h"
#include "core/engine/initial_contents.h"
#include "core/engine/profiling/observers.h"
#include "core/engine/replay/observers.h"
#include "core/model/text.h"
#include "core/os/streams.h"

namespace kiln {
namespace {

const std::vector<ResidentBuffer>& allocatedFor(DeviceState& device, const StepSetup& setup)
{
    allocate(device, setup.plan, false, setup.isGuarded);
    return device.buffers;
}

bool seeksNan(const StopCondition& condition)
{
    return condition.until == StopCondition::Until::NonFinite || condition.until == StopCondition::Until::Nan;
}

} // namespace

Stepper::Stepper(DeviceState& device, ContentStore& contents, StepSetup setup, ProgressCallback onProgress,
                 std::function<void(const StepProgress&)> onFindings)
    : m_device(device)
    , m_contents(contents)
    , m_setup(std::move(setup))
    , m_progress(std::move(onProgress))
    , m_recorder(m_setup.plan.labels, &device.clock)
    , m_buffers(allocatedFor(device, m_setup))
    , m_guards(device, m_buffers)
    , m_at(m_setup.plan)
{
    writeInitialContents(device.queue, m_setup.plan, m_buffers, contents, m_recorder);
    Launcher& launcher = m_dispatcher.emplace(device, m_setup.plan, m_buffers, m_recorder, m_progress, true).launcher();
    launcher.setLocalSizes({m_setup.localSizes.begin(), m_setup.localSizes.end()});
    const bool wasMistimed = device.clock.review();
    // Only a comparison of devices, which is what wants digests, shows a stepped run's times.
    if ((m_setup.wantsDigests && m_dispatcher->warmUpForHostClock()) || wasMistimed) {
        m_recorder.restart();
        writeInitialContents(device.queue, m_setup.plan, m_buffers, contents, m_recorder);
    }
    launcher.resetVariables();
    if (m_setup.instrumented)
        m_checker.emplace(device, m_setup, m_buffers, launcher, observerFor(device, m_setup), std::move(onFindings));
}

void Stepper::perform(const Command& command)
{
    if (m_checker)
        m_checker->before(command);
    m_dispatcher->perform(command);
    if (m_checker)
        m_checker->after(m_recorder.events());
}

std::vector<std::uint32_t> Stepper::changedBy(const Command& command) const
{
    const Plan& plan = m_setup.plan;
    const auto rootOf = [&](std::uint32_t name) {
        return plan.buffers[command.holders[name]].parent.value_or(command.holders[name]);
    };
    const std::vector<std::uint32_t> written = buffersWrittenBy(plan, *command.step);
    std::vector<std::uint32_t> changed = written;
    for (std::uint32_t name = 0; name < plan.buffers.size(); ++name) {
        if (!contains(written, name) && std::ranges::count(written, rootOf(name), rootOf) > 0)
            changed.push_back(name);
    }
    return changed;
}

bool Stepper::stopsAfter(const Command& command, const StopCondition& condition, StopReport& stopReport)
{
    const auto add = [&](Finding finding) {
        finding.instance = StepInstance{command.step->label, command.turn};
        stopReport.findings.push_back(std::move(finding));
    };
    if (condition.until == StopCondition::Until::GuardHit && command.step->is<PlanStep::Launch>()) {
        std::ranges::for_each(m_guards.inspect(command.holders), add);
        return !stopReport.findings.empty();
    }
    if (!seeksNan(condition))
        return false;
    // Of the launches that may only have passed a number on, only the first is reported.
    const auto source = m_nonFinite->inspect(command, changedBy(command));
    if (source && (source->isCertain || stopReport.findings.empty()))
        add(source->finding);
    return source && source->isCertain;
}

StopReport Stepper::advance(const StopCondition& condition)
{
    StopReport stopReport;
    if (seeksNan(condition) && !m_nonFinite)
        stopReport.notes =
            m_nonFinite.emplace(m_device.queue, m_setup.plan, m_buffers, condition.until == StopCondition::Until::Nan)
                .notes();
    for (std::uint64_t count = 0;
         m_at.next && (condition.until != StopCondition::Until::Count || count < condition.count); ++count) {
        perform(*m_at.next);
        m_at.advance();
        if (stopsAfter(*m_at.last, condition, stopReport))
            break;
    }
    stopReport.isEnd = !m_at.next;
    stopReport.done = m_at.done;

    std::vector<std::uint32_t> changed = firstHolders(m_setup.plan);
    std::vector<std::uint32_t> holders = changed;
    if (m_at.last) {
        stopReport.last = StepInstance{m_at.last->step->label, m_at.last->turn};
        if (condition.until != StopCondition::Until::End)
            changed = changedBy(*m_at.last);
        holders = m_at.last->holders;
    }
    if (condition.namesForNext)
        holders = m_at.next ? m_at.next->holders : m_at.order.holders();
    m_device.buffers = renamed(m_buffers, holders);
    for (const std::uint32_t name : m_setup.wantsDigests ? changed : std::vector<std::uint32_t>())
        stopReport.digests.push_back({name, hashOf(m_device.queue, m_device.buffers[name])});
    if (m_checker)
        m_checker->report(stopReport);
    return stopReport;
}

RunResult Stepper::result(bool wantsEvents) const
{
    RunResult result;
    Recorder recorder = wantsEvents ? m_recorder : Recorder(m_setup.plan.labels);
    collect(m_device, {}, m_contents, recorder, result);
    result.buffers.resize(m_buffers.size()); // without the probes'
    return result;
}

void Stepper::restart()
{
    writeInitialContents(m_device.queue, m_setup.plan, m_buffers, m_contents, m_recorder);
    m_dispatcher->launcher().resetVariables();
    m_at = RunCursor(m_setup.plan);
}

void Stepper::seek(std::uint64_t position)
{
    using namespace std::chrono_literals;
    if (!m_checkpoints) // Program-scope variables cannot be copied.
        m_checkpoints.emplace(m_device, m_setup.plan, m_buffers, !m_dispatcher->launcher().hasVariables());
    const std::optional<std::uint64_t> kept = m_checkpoints->latestUpTo(position);
    if (std::exchange(m_isSpoilt, false) || position < m_at.done || kept > m_at.done) {
        if (kept)
            m_at = m_checkpoints->restore(*kept);
        else
            restart();
    }
    for (std::uint64_t batch = 1; m_at.next && m_at.done < position;) {
        std::optional<os::MutedOutput> muted;
        if (m_at.done < m_furthest)
            muted.emplace();
        const std::uint64_t end = std::min({position, m_at.done + batch, muted ? m_furthest : position});
        const auto start = std::chrono::steady_clock::now();
        for (m_recorder.restart(); m_at.next && m_at.done < end; m_at.advance())
            m_dispatcher->post(*m_at.next);
        m_dispatcher->settle();
        const auto elapsed = std::chrono::steady_clock::now() - start;
        m_checkpoints->offer(m_at, elapsed);
        m_furthest = std::max(m_furthest, m_at.done);
        batch = elapsed < 3ms ? std::min<std::uint64_t>(2 * batch, 256) : batch;
    }
    m_device.buffers = renamed(m_buffers, m_at.next ? m_at.next->holders : m_at.order.holders());
    m_device.buffers.insert(m_device.buffers.end(), m_probes.begin(), m_probes.end());
}

std::vector<Finding> Stepper::replay(const ReplayedLaunch& launch, Instrumentation instrumentation,
                                     std::unique_ptr<LaunchObserver> observer)
{
    const std::uint64_t position = launch.position;
    seek(position);
    const Command command = m_at.next.value();
    const std::uint32_t number = std::get<PlanStep::Launch>(command.step->action).index;
    const std::string& original = m_setup.plan.launches[number].program;
    // The copy has variables of its own.
    const bool hasVariables = m_device.programs.hasVariables(original);
    for (RunCursor earlier(m_setup.plan); hasVariables && earlier.done < position; earlier.advance()) {
        const auto* step = std::get_if<PlanStep::Launch>(&earlier.next->step->action);
        if (step && m_setup.plan.launches[step->index].program == original)
            refuse("{} has program-scope variables, so only its first launch can be probed or debugged.",
                   inQuotes(original));
    }
    if (launch.keepsStart)
        m_checkpoints->pin(m_at);

    StepSetup setup{.plan = m_setup.plan,
                    .instrumented = InstrumentedRun{instrumentation, {{launch.programName, launch.program}}}};
    setup.plan.launches[number].program = launch.programName;
    Launcher launcher(m_device, setup.plan, m_buffers);
    launcher.setLocalSizes({launch.localSizes.begin(), launch.localSizes.end()});
    if (hasVariables)
        m_device.programs.resetVariables(m_device.context, launch.programName);
    LaunchChecker checker(m_device, setup, m_buffers, launcher, std::move(observer), [](const StepProgress&) {});
    std::optional<os::MutedOutput> muted;
    if (position < m_furthest)
        muted.emplace();
    m_isSpoilt = true;
    m_progress.announce({RunProgress::Phase::Launching, number});
    checker.before(command);
    const LaunchValues& values = *launcher.prepare(number, command);
    const cl::Event event =
        at(setup.plan.launches[number].path, [&] { return m_device.queue.launch(launcher.kernel(number), values); });
    event.wait();
    checker.after(std::array{event.times()});
    m_isSpoilt = hasVariables;
    m_at.advance();
    m_furthest = std::max(m_furthest, m_at.done);
    StopReport stopReport;
    checker.report(stopReport);
    return stopReport.findings;
}

TraceRecord Stepper::trace(const ReplayedLaunch& launch, const TraceRequest& request)
{
    TraceRecord record;
    replay(launch, Instrumentation::Trace, makeTraceObserver(m_device, m_setup.plan, request, record));
    m_isSpoilt |= record.isCut;
    return record;
}

ProbeResult Stepper::probe(const ReplayedLaunch& launch, const ProbeRequest& request)
{
    ProbeResult result;
    const std::vector<Finding> faults =
        replay(launch, Instrumentation::Probe, makeProbeObserver(m_device, request, result, m_probes));
    result.kernelFault = faults.empty() ? "" : faults.front().message;
    return result;
}

bool Stepper::launchesFrom(const std::string& program) const
{
    return std::ranges::count(m_setup.plan.launches, program, &LaunchPlan::program) > 0;
}

} // namespace kiln
