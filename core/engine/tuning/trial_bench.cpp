#include "core/engine/tuning/trial_bench.h"

#include "core/data/sampling.h"
#include "core/engine/allocation.h"
#include "core/engine/collection.h"
#include "core/engine/first_contents.h"
#include "core/engine/guards.h"
#include "core/engine/sampler.h"
#include "core/model/stopwatch.h"

namespace kiln {
namespace {

constexpr double longPass = 1e8; // nanoseconds; a warm-up changes little about such a pass, so the first one counts

double timeOf(const Trial& trial, std::span<const Event> events)
{
    if (!trial.launch)
        return timeOfSteps(trial.plan, events);
    double sum = 0;
    for (const Event& event : events)
        sum += event.label == *trial.launch ? static_cast<double>(event.duration()) : 0;
    return sum;
}

} // namespace

TrialBench::TrialBench(DeviceState& device, ContentStore& contents)
    : m_device(device)
    , m_contents(contents)
{
}

void TrialBench::stage(const Plan& plan)
{
    m_restorer.reset();
    m_hasLearnt = false;
    allocate(m_device, plan, false, true);
    Recorder unused({});
    writeFirstContents(m_device.queue, plan, m_device.buffers, m_contents, unused);
    m_restorer.emplace(m_device, m_device.plan, m_device.buffers, m_contents);
}

TrialResult TrialBench::perform(const Trial& trial, const ProgressCallback& onProgress)
{
    ProgressReporter progress(onProgress);
    progress.announce({RunProgress::Phase::Writing});
    m_contents.keepFor(trial.plan);
    if (m_restorer && m_hasLearnt && trial.task != Trial::Task::SetReference
        && haveSameBuffers(m_device.plan, trial.plan)) {
        m_restorer->restoreAll();
        // An earlier variant may have written over an input, which must not condemn this one.
        if (TrialResult result = tryStaged(trial, progress); result.isRight() || m_restorer->areInputsIntact())
            return result;
    }
    stage(trial.plan);
    return tryStaged(trial, progress);
}

TrialResult TrialBench::tryStaged(const Trial& trial, ProgressReporter& progress)
{
    TrialResult result;
    Recorder recorder(trial.plan.labels);
    Guards guards(m_device, m_device.buffers);
    Dispatcher dispatcher(m_device, trial.plan, m_device.buffers, recorder, progress, false);
    progress.announce({RunProgress::Phase::Launching});
    dispatcher.run(0);
    const double first = timeOf(trial, recorder.events());
    result.overruns = guards.inspect(dispatcher.holders());
    verify(trial, renamed(m_device.buffers, dispatcher.holders()), result);
    if (!result.isRight())
        return result;

    if (!m_hasLearnt) {
        const auto usable = m_device.context.device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 4 * 3;
        std::uint64_t room = usable - std::min(bytesOf(trial.plan), usable);
        m_restorer->learn(room);
        m_hasLearnt = true;
    }
    std::uint64_t passes = 0;
    const auto pass = [&] {
        progress.update({RunProgress::Phase::Launching, std::nullopt, 0, ++passes});
        m_restorer->restoreWhatIsRead();
        recorder.restart();
        dispatcher.run(passes);
        return timeOf(trial, recorder.events());
    };
    // The device has been idle, and a short kernel's first passes find its threads asleep and its caches cold.
    for (const Stopwatch watch; first / 1e9 + watch.seconds() < trial.effort.seconds / 5;)
        pass();
    if (first > longPass && trial.effort.most > 0)
        result.samples.push_back(first);
    for (const Stopwatch watch;;) {
        const TrialVerdict verdict = judgeTrial(result.samples, watch.seconds(), trial.effort);
        result.wasDropped = verdict == TrialVerdict::Drop;
        if (verdict != TrialVerdict::GoOn)
            return result;
        result.samples.push_back(pass());
    }
}

void TrialBench::verify(const Trial& trial, std::span<const ResidentBuffer> named, TrialResult& result)
{
    if (trial.task == Trial::Task::SetReference)
        m_reference.emplace(m_device.queue, named);
    if (trial.task != Trial::Task::Verify)
        return;
    Recorder unused({});
    for (const CheckPlan& check : trial.plan.checks)
        result.checks.push_back(makeCheck(m_device, named, m_contents, unused, check));
    if (!trial.plan.checks.empty())
        return;
    if (!m_reference)
        throw Error({Status::Crashed, "it lost the untuned variant's output"});
    m_reference->compareWith(m_device.queue, named, trial.tolerance, result);
}

} // namespace kiln
