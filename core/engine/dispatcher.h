#pragma once

#include "core/engine/launcher.h"
#include "core/engine/progress_reporter.h"
#include "core/engine/recorder.h"
#include "core/model/plan_walker.h"

#include <deque>

namespace kiln {

/// Queues a plan's steps, and records their times. The host blocks only to keep the number of commands in flight
/// bounded, and at a signal that waits, so queues overlap wherever the device lets them. If the device's clock is
/// false, the host waits for each command, in order to time it.
class Dispatcher
{
public:
    /// `buffers` hold their initial contents and must outlive this. `stepwise` announces and awaits each launch.
    Dispatcher(DeviceState& device, const Plan& plan, std::span<const ResidentBuffer> buffers, Recorder& recorder,
               ProgressReporter& progress, bool stepwise);
    ~Dispatcher();
    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;

    /// Runs all steps once, to their end, with program-scope variables starting afresh. `sample` goes into the progress
    /// reports.
    void run(std::optional<std::uint64_t> sample = {});
    /// On a device that the host times, runs the steps until each kernel has been launched once, since the host's clock
    /// would count a first launch's compilation. Returns whether any step ran, and so changed the buffers.
    bool warmUpForHostClock();
    /// In place of run(): queues one command with nothing to wait for, and waits for its end.
    void perform(const Command& command);
    /// The same, but where there is one line of commands it leaves the wait to settle().
    void post(const Command& command);
    void settle() { retire(0); }
    Launcher& launcher() { return m_launcher; }
    /// For each name, the position of the buffer that had it at the end.
    const std::vector<std::uint32_t>& holders() const { return m_holders; }
    /// It cannot run again after this.
    RetainedObjects takeRetainedObjects();

private:
    /// The state of one step, indexed by the step's label.
    struct StepState
    {
        bool isAwaited = false;
        std::optional<cl::Event> latest; ///< if it is awaited; for a signal, the user event while it is pending
        std::optional<cl::Event> lastEnded;
        const Bytes* pattern = nullptr; ///< for a reset that can fill
        std::shared_ptr<std::byte> host; ///< what a reset writes, or where a read lands
    };

    struct InFlight
    {
        std::optional<cl::Event> event; ///< none for a signal
        std::int64_t enqueued;
        std::uint32_t label, turn;
    };

    void runQueued();
    void runOneByOne();
    void prepareTransfer(const PlanStep& step);
    void dispatch(const Command& command, const PlanWalker& walker);
    std::optional<cl::Event> enqueue(const Command& command);
    void gatherWaits(std::uint32_t label, const PlanWalker& walker);
    void signal(std::uint32_t label);
    void awaitOldest(std::size_t count);
    void retire(std::size_t left);
    void closeGate();
    void openGate();
    bool isHeld() const { return m_pendingUserEvents > 0 || m_gate; }
    RunProgress look() const;
    const cl::Queue& queue(std::uint32_t index) const { return m_queues[index] ? *m_queues[index] : m_device.queue; }

    const DeviceState& m_device;
    const Plan& m_plan;
    std::span<const ResidentBuffer> m_buffers;
    Recorder& m_recorder;
    ProgressReporter& m_progress;
    bool m_stepwise;
    bool m_isOneLine = true; ///< every command goes to one in-order queue
    bool m_flushes = false;
    bool m_gatesShortCommands = false;
    std::uint64_t m_commandCount;
    Launcher m_launcher;
    std::vector<std::optional<cl::Queue>> m_queues; ///< none where the device's own serves
    std::vector<StepState> m_commands;

    std::vector<std::uint32_t> m_holders;
    std::vector<cl_event> m_waits; ///< of the command being queued
    std::size_t m_pendingUserEvents = 0;
    std::optional<cl::Event> m_gate; ///< a user event that holds back the commands in flight until the host next waits
    std::deque<InFlight> m_inFlight;
    std::uint64_t m_finished = 0; ///< launches
    std::optional<std::uint64_t> m_sample;
};

} // namespace kiln
