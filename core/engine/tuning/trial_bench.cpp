#include "core/engine/tuning/trial_bench.h"

#include "core/data/sampling.h"
#include "core/engine/allocation.h"
#include "core/engine/collection.h"
#include "core/engine/guards.h"
#include "core/engine/initial_contents.h"
#include "core/engine/sampler.h"
#include "core/engine/unwritten.h"
#include "core/model/stopwatch.h"
#include "core/model/text.h"

namespace kiln {
namespace {

double timeOf(const Trial& trial, std::span<const Event> events, bool loadsKernels)
{
    if (!trial.launch)
        return timeOfSteps(trial.plan, events, loadsKernels);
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
    m_isReusable = false;
    allocate(m_device, plan, false, true);
    Recorder unused({});
    writeInitialContents(m_device.queue, plan, m_device.buffers, m_contents, unused);
    m_restorer.emplace(m_device, m_device.plan, m_device.buffers, m_contents);
}

TrialResult TrialBench::perform(const Trial& trial, const ProgressCallback& onProgress)
{
    ProgressReporter progress(onProgress);
    progress.announce({RunProgress::Phase::Writing});
    m_contents.keepFor(trial.plan);
    std::optional<TrialResult> result;
    if (m_isReusable && trial.task != Trial::Task::SetReference && haveSameBuffers(m_device.plan, trial.plan)) {
        m_restorer->restoreAll();
        result = tryStaged(trial, progress);
    }
    while (!result) { // repeats only if the device's clock proves unreliable, which happens once
        stage(trial.plan);
        result = tryStaged(trial, progress);
    }
    result->isHostTimed = m_device.clock.isFalse();
    return std::move(*result);
}

std::optional<TrialResult> TrialBench::tryStaged(const Trial& trial, ProgressReporter& progress)
{
    TrialResult result;
    m_device.clock.review();
    Recorder recorder(trial.plan.labels, &m_device.clock);
    Guards guards(m_device, m_device.buffers);
    Dispatcher dispatcher(m_device, trial.plan, m_device.buffers, recorder, progress, false);
    progress.announce({RunProgress::Phase::Launching});
    // The first pass is never a sample, since the driver may compile during it.
    dispatcher.run(0);
    const double first = timeOf(trial, recorder.events(), true);
    result.overruns = guards.inspect(dispatcher.holders());
    verify(trial, dispatcher.holders(), result);
    if (result.overruns.empty() && !trial.plan.checks.empty())
        rejectUnwritten({m_device, trial.plan, m_contents, dispatcher, recorder, progress}, m_device.buffers,
                        result.checks);
    // An earlier variant may have overwritten the input, which must not count against this one.
    if (m_isReusable && !result.changedInputs.empty())
        return {};
    if (!result.isRight())
        return result;

    if (!m_isReusable) {
        const auto usable = m_device.context.device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 4 * 3;
        std::uint64_t room = usable - std::min(bytesOf(trial.plan), usable);
        m_restorer->learn(room);
        m_isReusable = result.changedInputs.empty();
    }
    std::uint64_t passes = 0;
    const auto pass = [&] {
        progress.update({RunProgress::Phase::Launching, std::nullopt, 0, ++passes});
        m_restorer->restoreWhatIsRead();
        recorder.restart();
        dispatcher.run(passes);
        return timeOf(trial, recorder.events(), dispatcher.launcher().hasVariables());
    };
    // The device has been idle, and a short kernel's first passes find its threads asleep and its caches cold.
    for (const Stopwatch watch; first / 1e9 + watch.seconds() < trial.budget.seconds / 5;)
        pass();
    for (const Stopwatch watch;;) {
        if (m_device.clock.review())
            return {};
        TrialVerdict verdict = judgeTrial(result.samples, watch.seconds(), trial.budget);
        // One slow sample may be a disturbance, unless the first pass was slow too.
        if (verdict == TrialVerdict::Drop && result.samples.size() == 1 && first <= trial.budget.cutoff)
            verdict = TrialVerdict::GoOn;
        result.wasDropped = verdict == TrialVerdict::Drop;
        if (verdict != TrialVerdict::GoOn)
            return result;
        result.samples.push_back(pass());
    }
}

void TrialBench::verify(const Trial& trial, std::span<const std::uint32_t> holders, TrialResult& result)
{
    if (trial.task == Trial::Task::OnlyTime && m_isReusable)
        return;
    std::vector<ResidentBuffer> named = renamed(m_device.buffers, holders);
    const std::vector<std::uint32_t> changed = m_restorer->changedInputs();
    for (std::size_t name = 0; name < named.size(); ++name) {
        if (!contains(changed, holders[name]))
            continue;
        result.changedInputs.push_back(named[name].layout.name);
        named[name].isOutput = true; // so the reference keeps it
    }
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
