#pragma once

#include "core/data/content_store.h"
#include "core/engine/checking/launch_checker.h"
#include "core/engine/dispatcher.h"
#include "core/engine/guards.h"
#include "core/engine/stepping/non_finite.h"
#include "core/model/stepping.h"

namespace kiln {

class Simulator;

/// Runs a plan one command at a time. While it is stopped, the buffers can be scanned under their current names.
class Stepper
{
public:
    /// Writes the buffers' initial contents. `simulator` is null on a real device.
    Stepper(DeviceState& device, ContentStore& contents, StepSetup setup, ProgressCallback onProgress,
            std::function<void(const StepProgress&)> onFindings, Simulator* simulator);

    StopReport advance(const StopCondition& condition);
    /// Returns the result of the commands so far, without running the checks.
    RunResult result(bool wantsEvents) const;

private:
    void perform(const Command& command);
    /// The names of the buffers that a command writes, and then of those that share memory with them.
    std::vector<std::uint32_t> changedBy(const Command& command) const;
    bool stopsAfter(const Command& command, const StopCondition& condition, StopReport& stopReport);

    DeviceState& m_device;
    ContentStore& m_contents;
    const StepSetup m_setup;
    Simulator* m_simulator;
    ProgressReporter m_progress;
    Recorder m_recorder;
    const std::vector<ResidentBuffer> m_buffers; ///< in declaration order, whatever swaps have run
    Guards m_guards;
    std::optional<Dispatcher> m_dispatcher;
    std::optional<LaunchChecker> m_checker;
    std::optional<NonFiniteWatch> m_nonFinite;
    CommandOrder m_order;
    std::optional<Command> m_last, m_next;
    std::uint64_t m_done = 0;
};

} // namespace kiln
