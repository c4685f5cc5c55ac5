#include "core/engine/dispatcher.h"

#include "core/engine/initial_contents.h"
#include "core/model/overloaded.h"
#include "core/opencl/mapping.h"
#include "core/opencl/quirks.h"
#include "core/os/streams.h"

#include <cstring>

namespace kiln {
namespace {

// Enough to keep any device busy, without holding millions of the driver's events.
constexpr std::size_t mostInFlight = 512;

// NVIDIA's driver takes 6 µs longer over each event while others are in flight. Where commands are so short that the
// host is what limits them, as a wait under this many nanoseconds shows, letting the queue run dry is faster.
constexpr std::int64_t shortWait = 4'000'000;

} // namespace

Dispatcher::Dispatcher(DeviceState& device, const Plan& plan, std::span<const ResidentBuffer> buffers,
                       Recorder& recorder, ProgressReporter& progress, bool stepwise)
    : m_device(device)
    , m_plan(plan)
    , m_buffers(buffers)
    , m_recorder(recorder)
    , m_progress(progress)
    , m_stepwise(stepwise)
    , m_commandCount(countCommands(plan.steps))
    , m_launcher(device, plan, buffers)
    , m_queues(plan.queues.size())
    , m_commands(plan.labels.size())
{
    forEachStep(plan.steps, [&](const PlanStep& step) {
        const QueuePlan& wanted = plan.queues[step.queue];
        if ((step.queue != 0 || wanted.isOutOfOrder) && !m_queues[step.queue]) {
            at(joinPlace("queues", wanted.name),
               [&] { m_queues[step.queue].emplace(device.context, wanted.isOutOfOrder); });
            m_isOneLine = false;
        }
        for (const std::uint32_t awaited : plan.labels[step.label].after)
            m_commands[awaited].isAwaited = true;
        at(plan.labels[step.label].path, [&] { prepareTransfer(step); });
    });
    const cl::Device& target = device.context.device();
    m_flushes = !m_isOneLine && !cl::quirks::flushBlocks(target.platformName());
    m_gatesShortCommands =
        target.isCpu()
        && cl::quirks::contendsWithHost(target.platformName(), target.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS));
    m_recorder.end();
}

/// An error must not leave commands running, or waiting, into the next request.
Dispatcher::~Dispatcher()
{
    attempt([&] { openGate(); });
    if (m_inFlight.empty())
        return;
    for (std::size_t label = 0; label < m_commands.size(); ++label) {
        if (m_plan.labels[label].kind == EventKind::Signal && m_commands[label].latest)
            attempt([&] { m_commands[label].latest->complete(); });
    }
    for (std::uint32_t i = 0; i < m_queues.size(); ++i)
        attempt([&] { queue(i).finish(); });
}

// Only pinned memory lets a GPU transfer at full speed, and while it computes.
void Dispatcher::prepareTransfer(const PlanStep& step)
{
    const auto* reset = std::get_if<PlanStep::Reset>(&step.action);
    if (!reset && !step.is<PlanStep::Read>())
        return;
    StepState& command = m_commands[step.label];
    if (reset && !isOverlaid(m_plan, reset->buffer))
        command.pattern = fillPattern(m_plan, reset->buffer);
    if (command.pattern) {
        m_recorder.label(step.label).kind = EventKind::Fill;
        return;
    }
    std::size_t bytes = reset ? m_buffers[reset->buffer].memory.bytes() : m_plan.labels[step.label].bytes;
    if (!reset && bytes == 0) { // swaps may bring it buffers of any size
        for (const ResidentBuffer& buffer : m_buffers)
            bytes = std::max(bytes, buffer.memory.bytes());
    }
    if (bytes == 0)
        return;
    m_recorder.begin(HostSpan::Kind::Generate, m_plan.labels[step.label].name);
    command.host = cl::allocatePinned(m_device.context, m_device.queue, bytes);
    if (reset)
        m_device.queue.read(m_buffers[reset->buffer].memory, 0, {command.host.get(), bytes});
    else // The first read would otherwise be timed with its page faults.
        std::memset(command.host.get(), 0, bytes);
}

void Dispatcher::run(std::optional<std::uint64_t> sample)
{
    m_sample = sample;
    m_finished = 0;
    m_launcher.resetVariables();
    m_recorder.reserve(m_commandCount + 1024); // with room for the checks' reads
    m_device.clock.isFalse() ? runOneByOne() : runQueued();
    m_recorder.end();
}

void Dispatcher::runQueued()
{
    for (StepState& command : m_commands)
        command.latest.reset();
    PlanWalker walker(m_plan);
    m_recorder.begin(HostSpan::Kind::Enqueue);
    while (const Command* command = walker.next()) {
        at(m_plan.labels[command->step->label].path, [&] { dispatch(*command, walker); });
        if (m_pendingUserEvents == 0 && !m_inFlight.empty() && (m_stepwise || m_inFlight.size() >= mostInFlight)) {
            retire(m_stepwise ? 0 : mostInFlight / 2);
            m_recorder.begin(HostSpan::Kind::Enqueue);
        }
    }
    m_holders = walker.holders();
    retire(0);
}

void Dispatcher::runOneByOne()
{
    CommandOrder order(m_plan);
    while (const std::optional<Command> command = order.next()) {
        m_recorder.begin(HostSpan::Kind::Enqueue);
        perform(*command);
    }
    m_holders = order.holders();
}

bool Dispatcher::warmUpForHostClock()
{
    if (!m_device.clock.isFalse())
        return false;
    m_launcher.resetVariables();
    std::set<const cl::Kernel*> cold;
    for (std::uint32_t i = 0; i < m_plan.launches.size(); ++i) {
        if (!m_plan.launches[i].isDisabled() && !m_launcher.kernel(i).wasLaunched())
            cold.insert(&m_launcher.kernel(i));
    }
    if (cold.empty())
        return false;
    const os::MutedOutput muted; // This pass is only for timing, so its text must not show twice.
    CommandOrder order(m_plan);
    for (std::optional<Command> command; !cold.empty() && (command = order.next());) {
        perform(*command);
        std::erase_if(cold, std::mem_fn(&cl::Kernel::wasLaunched));
    }
    m_finished = 0;
    return true;
}

void Dispatcher::perform(const Command& command)
{
    post(command);
    if (!m_inFlight.empty())
        retire(0);
}

void Dispatcher::post(const Command& command)
{
    m_launcher.forgetArguments();
    const std::uint32_t label = command.step->label;
    const std::int64_t enqueued = m_recorder.now();
    if (auto event = at(m_plan.labels[label].path, [&] { return enqueue(command); })) {
        m_inFlight.push_back({std::move(event), enqueued, label, command.turn});
        if (!m_isOneLine)
            retire(0);
    }
}

RetainedObjects Dispatcher::takeRetainedObjects()
{
    RetainedObjects retainedObjects{.samplers = m_launcher.takeSamplers()};
    for (std::size_t i = 0; i < m_queues.size(); ++i) {
        if (m_queues[i])
            retainedObjects.queues.emplace_back(m_plan.queues[i].name, std::move(*m_queues[i]));
    }
    for (std::size_t i = 0; i < m_commands.size(); ++i) {
        const EventLabel& label = m_plan.labels[i];
        if (auto& event = m_commands[i].lastEnded)
            retainedObjects.events.emplace_back(
                fmt::format("{} {} ({})", eventKindName(label.kind), label.name, placeOfStep(label.path)),
                std::move(*event));
    }
    return retainedObjects;
}

void Dispatcher::dispatch(const Command& command, const PlanWalker& walker)
{
    const PlanStep& step = *command.step;
    if (command.followsSwap)
        m_launcher.forgetArguments();
    gatherWaits(step.label, walker);
    if (step.is<PlanStep::Signal>()) {
        if (command.turn == 0) // A user event completes only once.
            signal(step.label);
        return;
    }

    StepState& state = m_commands[step.label];
    const std::int64_t enqueued = m_recorder.now();
    std::optional<cl::Event> event = enqueue(command);
    // A step with nothing to do leaves no event, but still passes on the order that it was given.
    if (state.isAwaited || (!event && !m_waits.empty()))
        state.latest = event ? event->share() : queue(step.queue).marker({m_waits, false, isHeld()});
    if (event)
        m_inFlight.push_back({std::move(event), enqueued, step.label, command.turn});
    if (m_flushes) // another queue may wait for it
        queue(step.queue).flush();
}

std::optional<cl::Event> Dispatcher::enqueue(const Command& command)
{
    using Queued = std::optional<cl::Event>;
    const cl::Queue& target = queue(command.step->queue);
    const StepState& state = m_commands[command.step->label];
    const auto named = [&](std::uint32_t name) -> const cl::Memory& { return m_buffers[command.holders[name]].memory; };
    const cl::Order order{m_waits, false, isHeld()};
    const Overloaded perform{
        [&](const PlanStep::Launch& launch) -> Queued {
            const LaunchValues* values = m_launcher.prepare(launch.index, command);
            if (!values)
                return {};
            if (m_stepwise && m_inFlight.empty())
                m_progress.announce({RunProgress::Phase::Launching, launch.index, m_finished});
            return target.launch(m_launcher.kernel(launch.index), *values, order);
        },
        [&](const PlanStep::Copy& copy) {
            const cl::Memory& from = named(copy.from);
            return from.bytes() == 0 ? Queued() : target.copy(from, named(copy.to), order);
        },
        [&](const PlanStep::Reset& reset) {
            const cl::Memory& memory = named(reset.buffer);
            return memory.bytes() == 0 ? Queued()
                 : state.pattern       ? target.fill(memory, *state.pattern, order)
                                       : target.write(memory, 0, {state.host.get(), memory.bytes()}, order);
        },
        [&](const PlanStep::Read& read) {
            const cl::Memory& memory = named(read.buffer);
            return memory.bytes() == 0 ? Queued() : target.read(memory, 0, {state.host.get(), memory.bytes()}, order);
        },
        [&](const PlanStep::Barrier&) -> Queued { return target.barrier(order); },
        [&](const PlanStep::Marker&) -> Queued { return target.marker(order); },
        [](const OneOf<PlanStep::Swap, PlanStep::Repeat, PlanStep::Signal> auto&) {
            return Queued();
        }, // The host performs these.
    };
    return std::visit(perform, command.step->action);
}

void Dispatcher::gatherWaits(std::uint32_t label, const PlanWalker& walker)
{
    m_waits.clear();
    for (const std::uint32_t awaited : m_plan.labels[label].after) {
        StepState& other = m_commands[awaited];
        if (m_plan.labels[awaited].kind == EventKind::Signal && !walker.hasReached(awaited) && !other.latest) {
            other.latest = cl::Event::user(m_device.context);
            ++m_pendingUserEvents;
        }
        if (other.latest)
            m_waits.push_back(other.latest->get());
    }
}

void Dispatcher::signal(std::uint32_t label)
{
    StepState& command = m_commands[label];
    openGate();
    for (const std::uint32_t awaited : m_plan.labels[label].after) {
        m_recorder.begin(HostSpan::Kind::Wait);
        if (const auto& event = m_commands[awaited].latest)
            m_progress.follow([this] { return look(); }, [&] { event->wait(); });
    }
    m_recorder.begin(HostSpan::Kind::Enqueue);
    m_inFlight.push_back({std::nullopt, m_recorder.now(), label, 0});
    if (const auto userEvent = std::exchange(command.latest, std::nullopt)) {
        --m_pendingUserEvents;
        userEvent->complete();
    }
}

void Dispatcher::awaitOldest(std::size_t count)
{
    // The newest first, so that the host is woken once and not for each.
    m_progress.follow([this] { return look(); },
                      [&] {
                          for (std::size_t i = count; i-- > 0;) {
                              if (!m_inFlight[i].event)
                                  continue;
                              m_inFlight[i].event->wait();
                              if (m_isOneLine)
                                  break;
                          }
                      });
}

/// Waits for the oldest commands and records their times, until at most `left` are in flight.
void Dispatcher::retire(std::size_t left)
{
    m_recorder.begin(HostSpan::Kind::Wait);
    const std::int64_t before = m_recorder.now();
    std::size_t count = m_inFlight.size() - left;
    openGate();
    awaitOldest(count);
    const bool areShort = left > 0 && m_isOneLine && m_recorder.now() - before < shortWait;
    if (areShort)
        awaitOldest(count = m_inFlight.size());
    for (std::size_t i = 0; i < count; ++i, m_inFlight.pop_front()) {
        InFlight& oldest = m_inFlight.front();
        m_finished += oldest.label < m_plan.launches.size() ? 1 : 0;
        if (oldest.event)
            m_recorder.add(*oldest.event, oldest.enqueued, oldest.label, oldest.turn);
        else
            m_recorder.addSignal(oldest.enqueued, oldest.label);
        m_commands[oldest.label].lastEnded = std::move(oldest.event);
    }
    if (left > 0)
        m_progress.update(look());
    if (areShort && m_gatesShortCommands)
        closeGate();
}

void Dispatcher::closeGate()
{
    const std::array gate{m_gate.emplace(cl::Event::user(m_device.context)).get()};
    m_device.queue.marker({gate, false, true});
}

void Dispatcher::openGate()
{
    if (const auto gate = std::exchange(m_gate, std::nullopt))
        gate->complete();
}

RunProgress Dispatcher::look() const
{
    RunProgress progress{RunProgress::Phase::Launching, std::nullopt, m_finished, m_sample};
    for (const InFlight& command : m_inFlight) {
        if (command.label >= m_plan.launches.size())
            continue;
        progress.launch = command.label;
        if (&command == &m_inFlight.back() || !command.event->hasEnded())
            break;
        ++progress.finished;
    }
    return progress;
}

} // namespace kiln
