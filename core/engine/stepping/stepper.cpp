#include "core/engine/stepping/stepper.h"

#include "core/engine/allocation.h"
#include "core/engine/collection.h"
#include "core/engine/initial_contents.h"
#include "core/engine/profiling/observers.h"
#include "core/engine/simulation/simulator.h"
#include "core/model/text.h"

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
                 std::function<void(const StepProgress&)> onFindings, Simulator* simulator)
    : m_device(device)
    , m_contents(contents)
    , m_setup(std::move(setup))
    , m_simulator(simulator)
    , m_progress(std::move(onProgress))
    , m_recorder(m_setup.plan.labels, &device.clock)
    , m_buffers(allocatedFor(device, m_setup))
    , m_guards(device, m_buffers)
    , m_order(m_setup.plan)
    , m_next(m_order.next())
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
    if (simulator)
        simulator->begin(device, m_setup, m_buffers, launcher);
}

void Stepper::perform(const Command& command)
{
    if (m_simulator)
        m_simulator->before(command);
    if (m_checker)
        m_checker->before(command);
    m_dispatcher->perform(command);
    if (m_checker)
        m_checker->after(m_recorder.events());
    if (m_simulator)
        m_simulator->after(command);
    ++m_done;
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
    for (std::uint64_t count = 0; m_next && (condition.until != StopCondition::Until::Count || count < condition.count);
         ++count) {
        perform(*m_next);
        m_last = std::exchange(m_next, m_order.next());
        if (stopsAfter(*m_last, condition, stopReport))
            break;
    }
    stopReport.isEnd = !m_next;
    stopReport.done = m_done;

    std::vector<std::uint32_t> changed = firstHolders(m_setup.plan);
    std::vector<std::uint32_t> holders = changed;
    if (m_last) {
        stopReport.last = StepInstance{m_last->step->label, m_last->turn};
        if (condition.until != StopCondition::Until::End)
            changed = changedBy(*m_last);
        holders = m_last->holders;
    }
    if (condition.namesForNext)
        holders = m_next ? m_next->holders : m_order.holders();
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
    return result;
}

} // namespace kiln
