#include "core/engine/stepping/stepper.h"

#include "core/engine/allocation.h"
#include "core/engine/collection.h"
#include "core/engine/first_contents.h"
#include "core/engine/simulation/simulator.h"
#include "core/model/text.h"

namespace kiln {
namespace {

const std::vector<ResidentBuffer>& allocatedFor(DeviceState& device, const StepSetup& setup)
{
    allocate(device, setup.plan, false, setup.isGuarded);
    return device.buffers;
}

bool seeksNan(const Stride& stride)
{
    return stride.until == Stride::Until::NonFinite || stride.until == Stride::Until::Nan;
}

} // namespace

Stepper::Stepper(DeviceState& device, ContentStore& contents, StepSetup setup, ProgressCallback onProgress,
                 Simulator* simulator)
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
    writeFirstContents(device.queue, m_setup.plan, m_buffers, contents, m_recorder);
    Launcher& launcher = m_dispatcher.emplace(device, m_setup.plan, m_buffers, m_recorder, m_progress, true).launcher();
    launcher.setLocalSizes({m_setup.localSizes.begin(), m_setup.localSizes.end()});
    const bool wasMistimed = device.clock.review();
    // Only a comparison of devices, which is what wants digests, shows a stepped run's times.
    if ((m_setup.wantsDigests && m_dispatcher->warmUpForHostClock()) || wasMistimed) {
        m_recorder.restart();
        writeFirstContents(device.queue, m_setup.plan, m_buffers, contents, m_recorder);
    }
    launcher.resetVariables();
    if (simulator)
        simulator->begin(device, m_setup, m_buffers, launcher);
}

void Stepper::perform(const Command& command)
{
    if (m_simulator)
        m_simulator->before(command);
    m_dispatcher->perform(command);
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

bool Stepper::stopsAfter(const Command& command, const Stride& stride, Halt& halt)
{
    const auto add = [&](Finding finding) {
        finding.moment = Moment{command.step->label, command.turn};
        halt.findings.push_back(std::move(finding));
    };
    if (stride.until == Stride::Until::GuardHit && command.step->is<PlanStep::Launch>()) {
        std::ranges::for_each(m_guards.inspect(command.holders), add);
        return !halt.findings.empty();
    }
    if (!seeksNan(stride))
        return false;
    // Of those that may only pass a number on, the first is enough.
    const auto birth = m_nonFinite->inspect(command, changedBy(command));
    if (birth && (birth->isCertain || halt.findings.empty()))
        add(birth->finding);
    return birth && birth->isCertain;
}

Halt Stepper::advance(const Stride& stride)
{
    Halt halt;
    if (seeksNan(stride) && !m_nonFinite)
        halt.notes =
            m_nonFinite.emplace(m_device.queue, m_setup.plan, m_buffers, stride.until == Stride::Until::Nan).notes();
    for (std::uint64_t count = 0; m_next && (stride.until != Stride::Until::Count || count < stride.count); ++count) {
        perform(*m_next);
        m_last = std::exchange(m_next, m_order.next());
        if (stopsAfter(*m_last, stride, halt))
            break;
    }
    halt.isEnd = !m_next;
    halt.done = m_done;

    std::vector<std::uint32_t> changed = firstHolders(m_setup.plan);
    std::vector<std::uint32_t> holders = changed;
    if (m_last) {
        halt.last = Moment{m_last->step->label, m_last->turn};
        if (stride.until != Stride::Until::End)
            changed = changedBy(*m_last);
        holders = m_last->holders;
    }
    if (stride.namesForNext)
        holders = m_next ? m_next->holders : m_order.holders();
    m_device.buffers = renamed(m_buffers, holders);
    for (const std::uint32_t name : m_setup.wantsDigests ? changed : std::vector<std::uint32_t>())
        halt.digests.push_back({name, hashOf(m_device.queue, m_device.buffers[name])});
    if (m_simulator)
        m_simulator->report(halt);
    return halt;
}

RunResult Stepper::result(bool wantsEvents) const
{
    RunResult result;
    Recorder recorder = wantsEvents ? m_recorder : Recorder(m_setup.plan.labels);
    collect(m_device, {}, m_contents, recorder, result);
    return result;
}

} // namespace kiln
