#pragma once

#include "core/data/content_store.h"
#include "core/engine/checking/launch_checker.h"
#include "core/engine/dispatcher.h"
#include "core/engine/guards.h"
#include "core/engine/stepping/checkpoints.h"
#include "core/engine/stepping/non_finite.h"
#include "core/model/replay.h"

namespace kiln {

/// Runs a plan one command at a time. While it is stopped, the buffers can be scanned under their current names.
class Stepper
{
public:
    /// Writes the buffers' initial contents.
    Stepper(DeviceState& device, ContentStore& contents, StepSetup setup, ProgressCallback onProgress,
            std::function<void(const StepProgress&)> onFindings);

    StopReport advance(const StopCondition& condition);
    /// Returns the result of the commands so far, without running the checks.
    RunResult result(bool wantsEvents) const;

    /// Goes to the moment after this many commands, forwards or backwards, with the buffers named as the next one sees
    /// them.
    void seek(std::uint64_t position);
    TraceRecord trace(const ReplayedLaunch& launch, const TraceRequest& request);
    /// Its buffers stay beside the run's until dropProbes().
    ProbeResult probe(const ReplayedLaunch& launch, const ProbeRequest& request);
    void dropProbes() { m_probes.clear(); }
    bool launchesFrom(const std::string& program) const;

private:
    void restart();
    /// Runs an instrumented copy in place of one launch, and returns its faults.
    std::vector<Finding> replay(const ReplayedLaunch& launch, Instrumentation instrumentation,
                                std::unique_ptr<LaunchObserver> observer);
    void perform(const Command& command);
    /// The names of the buffers that a command writes, and then of those that share memory with them.
    std::vector<std::uint32_t> changedBy(const Command& command) const;
    bool stopsAfter(const Command& command, const StopCondition& condition, StopReport& stopReport);

    DeviceState& m_device;
    ContentStore& m_contents;
    const StepSetup m_setup;
    ProgressReporter m_progress;
    Recorder m_recorder;
    const std::vector<ResidentBuffer> m_buffers; ///< in declaration order, whatever swaps have run
    Guards m_guards;
    std::optional<Dispatcher> m_dispatcher;
    std::optional<LaunchChecker> m_checker;
    std::optional<NonFiniteWatch> m_nonFinite;
    RunCursor m_at;
    std::optional<Checkpoints> m_checkpoints;
    std::uint64_t m_furthest = 0; ///< What the commands before it print has been seen.
    bool m_isSpoilt = false; ///< The buffers are not what the commands so far make them.
    std::vector<ResidentBuffer> m_probes;
};

} // namespace kiln
