#pragma once

#include "core/devices/run_data.h"
#include "core/pipeline/run_watch.h"

namespace kiln {

/// A run that goes on only as far as it is told to. Calls block, and explain a crash or a timeout as runPlan() does.
class SteppedRun
{
public:
    /// Sends the data and writes the initial contents. The target must have built the programs, and `setup` gets the
    /// run's plan. `run` must outlive this object.
    SteppedRun(const PreparedRun& run, Target target, StepSetup setup, Control control);
    SteppedRun(const SteppedRun&) = delete;
    SteppedRun& operator=(const SteppedRun&) = delete;

    std::function<void(StepProgress&)> onProgress;

    StopReport advance(const StopCondition& condition) { return ask(ipc::Advance{condition}); }
    /// In place of advance(). The result has the buffers, and no events.
    RunResult seek(std::uint64_t position, bool dropsProbes);
    TraceRecord trace(ReplayedLaunch launch, TraceRequest request)
    {
        return ask(ipc::TraceLaunch{std::move(launch), std::move(request)});
    }
    ProbeResult probe(ReplayedLaunch launch, ProbeRequest request)
    {
        return ask(ipc::ProbeLaunch{std::move(launch), std::move(request)});
    }
    /// Returns the result so far. After advance(), call one of these two functions before using data().
    RunResult result(bool wantsEvents = true) { return ask(ipc::GetSteppedResult{wantsEvents}); }
    std::vector<BufferResult> buffers() { return result(false).buffers; }
    RunData data() const { return {m_target.driver, m_id, m_control.stop}; }
    const Target& target() const { return m_target; }
    const Control& control() const { return m_control; }
    void setControl(Control control) { m_control = std::move(control); }

    /// Copies a buffer, as it is now, into an array of another worker's.
    void sendBuffer(const BufferLayout& buffer, const std::string& key, Driver& to) const;

private:
    template<typename Request>
    typename Request::Reply ask(Request request)
    {
        typename Request::Reply reply;
        const Outcome outcome = attempt([&] {
            reply = m_target.driver->ask(std::move(request), {m_control.stop, m_control.timeout,
                                                              [this](ipc::Message& message) { notice(message); }});
        });
        m_watch.throwAssertion(true);
        if (!outcome.ok())
            throw Error(m_watch.explain(outcome, m_watch.launch()));
        return reply;
    }
    void notice(ipc::Message& message);

    Target m_target;
    Control m_control;
    RunWatch m_watch;
    std::uint64_t m_id;
};

/// Returns the same device in a new worker, with the report's programs built.
Target cloneTarget(const Target& target, const Report& report, const Control& control);

} // namespace kiln
