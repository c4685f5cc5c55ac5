#include "core/engine/sampler.h"

#include "core/data/sampling.h"
#include "core/engine/allocation.h"
#include "core/engine/benchmark_kernels.h"
#include "core/engine/initial_contents.h"
#include "core/engine/restorer.h"
#include "core/model/stopwatch.h"

namespace kiln {
namespace {

constexpr double warmUpSeconds = 0.2;

/// One of the plans that are sampled by turns.
struct TimedPlan
{
    const Plan& plan;
    Dispatcher& dispatcher;
    Recorder& recorder;
    const Restorer& restorer;
    std::vector<std::uint32_t> kernels = kernelNumbers(plan);
    SampleSet samples;

    /// Takes the sample that the recorder holds.
    void add()
    {
        samples.kernels.resize(kernels.empty() ? 0 : std::ranges::max(kernels) + 1);
        for (std::vector<double>& times : samples.kernels)
            times.push_back(0);
        samples.commands = 0;
        for (const Event& event : recorder.events()) {
            const EventLabel& label = plan.labels[event.label];
            if (label.kind == EventKind::Kernel)
                samples.kernels[kernels[event.label]].back() += static_cast<double>(event.duration());
            samples.commands += label.isTimedStep() ? 1 : 0;
        }
        samples.total.push_back(timeOfSteps(plan, recorder.events(), dispatcher.launcher().hasVariables()));
    }
};

/// What a rival needs to run. Where its buffers are the same it shares them, so that no plan is favoured by
/// where its memory lies, and the caches hold what they would without it.
struct RivalRun
{
    RivalRun(const ReadyRun& run, const Plan& plan)
        : recorder(plan.labels, &run.device.clock)
    {
        const bool shares = haveSameBuffers(run.plan, plan);
        if (!shares) {
            buffers = allocateApart(run.device.context, plan);
            writeInitialContents(run.device.queue, plan, buffers, run.contents, recorder);
            restorer.emplace(run.device, plan, buffers, run.contents);
        }
        dispatcher.emplace(run.device, plan, shares ? run.device.buffers : buffers, recorder, run.progress, false);
    }

    Recorder recorder;
    std::vector<ResidentBuffer> buffers;
    std::optional<Restorer> restorer;
    std::optional<Dispatcher> dispatcher;
};

class SampleLoop
{
public:
    SampleLoop(const ReadyRun& run, const Sampling& sampling)
        : m_run(run)
        , m_device(run.device.context.device())
        , m_isCpu(m_device.isCpu())
        , m_benchmarkKernels(run.device, sampling.isCold)
        , m_restorer(run.device, run.plan, run.device.buffers, run.contents)
    {
        const std::uint64_t usable = m_device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 4 * 3;
        std::uint64_t used = bytesOf(run.plan) + m_benchmarkKernels.bytes();
        for (const ResidentBuffer& buffer : run.device.previous)
            used += buffer.rootBytes;
        m_room = usable - std::min(used, usable);
        for (const Plan& rival : sampling.rivals)
            invite(rival);
        m_timedPlans.push_back({run.plan, run.dispatcher, run.recorder, m_restorer});
    }

    Measurements measure()
    {
        m_result.timerResolution =
            m_run.device.clock.isFalse()
                ? 1
                : static_cast<double>(m_device.info<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION));
        warmUp();
        m_result.launchLatency = m_benchmarkKernels.launchLatency();
        const os::ProcessTimes before = os::processTimes();
        StoppingRule rule(m_isCpu);
        const Stopwatch watch;
        for (std::optional<StopReason> reason; !reason;) {
            takeTurns();
            reason = rule.judge(series(), m_result.seconds = watch.seconds());
            m_result.stopReason = reason.value_or(StopReason::TimeLimit);
        }
        m_result.waiting = waitingShare(before, os::processTimes());

        if (!m_endedWithOwn || (!m_restoresAll && m_restorer.leavesSomeOut())) {
            m_restoresAll = true; // for the checks
            pass(m_timedPlans.back());
        }
        m_result.own = std::move(m_timedPlans.back().samples);
        for (auto timed = m_timedPlans.begin(); RivalSamples & rival : m_result.rivals) {
            if (rival.failure.empty())
                rival.samples = std::move(timed++->samples);
        }
        return std::move(m_result);
    }

private:
    /// Runs a rival once. If the driver refuses it, the benchmark goes on without it.
    void invite(const Plan& plan)
    {
        std::unique_ptr<RivalRun> rival;
        const Outcome outcome = attempt([&] {
            const std::uint64_t needed = haveSameBuffers(m_run.plan, plan) ? 0 : bytesOf(plan);
            if (needed > m_room)
                refuse("Its buffers do not fit on the device beside the new ones.");
            rival = std::make_unique<RivalRun>(m_run, plan);
            rival->dispatcher->run(0);
            m_room -= needed;
        });
        if (outcome.status == Status::Crashed)
            throw Error(outcome);
        if (outcome.ok()) {
            m_timedPlans.push_back(
                {plan, *rival->dispatcher, rival->recorder, rival->restorer ? *rival->restorer : m_restorer});
            m_rivals.push_back(std::move(rival));
        }
        m_result.rivals.push_back({std::nullopt, outcome.text()});
        writeInitialContents(m_run.device.queue, m_run.plan, m_run.device.buffers, m_run.contents, m_run.recorder);
    }

    /// The first pass may compile, and the next ones raise the clocks and fill the caches.
    void warmUp()
    {
        m_run.recorder.restart();
        m_run.dispatcher.run(0);
        const bool isLong = timeOfSteps(m_run.plan, m_run.recorder.events(), true) > 1e9;
        m_restoresAll = isLong; // which saves a pass at the end
        m_restorer.learn(m_room);
        for (const auto& rival : m_rivals) {
            if (rival->restorer)
                rival->restorer->learn(m_room);
        }
        for (const Stopwatch watch; !isLong && watch.seconds() < warmUpSeconds;) {
            for (TimedPlan& timed : m_timedPlans)
                pass(timed);
        }
    }

    /// Returns the processor time that the steps took.
    double pass(TimedPlan& timed)
    {
        m_restoresAll ? timed.restorer.restoreAll() : timed.restorer.restoreWhatIsRead();
        timed.dispatcher.launcher().resetVariables(); // here, so that it counts in no processor time
        m_benchmarkKernels.evictCaches();
        timed.recorder.restart();
        const double before = m_isCpu ? os::processorTime() : 0;
        timed.dispatcher.run(m_count);
        return m_isCpu ? os::processorTime() - before : 0;
    }

    /// The order is reversed in every other round, so that no plan always follows the same one.
    void takeTurns()
    {
        for (std::size_t i = 0; i < m_timedPlans.size(); ++i) {
            TimedPlan& timed = m_timedPlans[m_count % 2 == 0 ? i : m_timedPlans.size() - 1 - i];
            const double processor = pass(timed);
            timed.add();
            if (m_isCpu)
                timed.samples.processor.push_back(processor);
            m_endedWithOwn = &timed == &m_timedPlans.back();
        }
        m_run.progress.update({RunProgress::Phase::Launching, std::nullopt, 0, ++m_count});
    }

    std::vector<const SampleSet*> series() const
    {
        std::vector<const SampleSet*> sets;
        sets.reserve(m_timedPlans.size());
        for (const TimedPlan& timed : m_timedPlans)
            sets.push_back(&timed.samples);
        return sets;
    }

    const ReadyRun& m_run;
    const cl::Device& m_device;
    bool m_isCpu;
    BenchmarkKernels m_benchmarkKernels;
    Restorer m_restorer;
    std::uint64_t m_room = 0; ///< device memory that is free to use
    std::vector<std::unique_ptr<RivalRun>> m_rivals;
    std::vector<TimedPlan> m_timedPlans; ///< the rivals, and then the run's own plan
    std::uint64_t m_count = 0;
    bool m_endedWithOwn = true;
    bool m_restoresAll = false;
    Measurements m_result;
};

} // namespace

double timeOfSteps(const Plan& plan, std::span<const Event> events, bool loadsKernels)
{
    const std::int64_t span = spanOfSteps(events, plan.labels);
    if (span < 0)
        refuse("There is nothing to time: no step launches any work-items or moves any data.");
    return static_cast<double>(span - (loadsKernels ? compilingTime(events, plan.labels) : 0));
}

Measurements sample(const ReadyRun& run, const Sampling& sampling)
{
    run.device.clock.test();
    return SampleLoop(run, sampling).measure();
}

} // namespace kiln
