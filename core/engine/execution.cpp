#include "core/engine/execution.h"

#include "core/engine/allocation.h"
#include "core/engine/collection.h"
#include "core/engine/dispatcher.h"
#include "core/engine/guards.h"
#include "core/engine/initial_contents.h"
#include "core/engine/sampler.h"
#include "core/engine/unwritten.h"
#include "core/os/streams.h"

namespace kiln {
namespace {

/// The session starts the time limit again with each new sample, so a pass that Kiln adds does not use it up.
void restartTimeLimit(ProgressReporter& progress)
{
    progress.announce({RunProgress::Phase::Launching, std::nullopt, 0, 1});
}

/// Runs the steps so that their times are reliable. That takes more than one pass only if the device's clock is not.
void runOnce(const ReadyRun& run, bool warmsUp)
{
    const bool wasMistimed = run.device.clock.review();
    if ((warmsUp && run.dispatcher.warmUpForHostClock()) || wasMistimed) {
        restartTimeLimit(run.progress);
        run.recorder.restart();
        writeInitialContents(run.device.queue, run.plan, run.device.buffers, run.contents, run.recorder);
    }
    run.dispatcher.run();
}

} // namespace

RunResult execute(DeviceState& device, const Plan& plan, ContentStore& contents, const ExecutionOptions& options)
{
    ProgressReporter progress(options.onProgress);
    Recorder recorder(plan.labels, &device.clock);
    RunResult result;
    progress.announce({RunProgress::Phase::Writing});
    const std::uint64_t generatedBefore = contents.generatedBytes();
    contents.keepFor(options.isInteractive || options.keepsInputs || options.sampling ? plan : Plan());
    allocate(device, plan, options.isInteractive, options.isGuarded);
    Guards guards(device, device.buffers);
    writeInitialContents(device.queue, plan, device.buffers, contents, recorder);

    {
        const std::vector<ResidentBuffer> declared = device.buffers;
        Dispatcher dispatcher(device, plan, declared, recorder, progress, options.stepwise);
        progress.announce({RunProgress::Phase::Launching});
        const ReadyRun run{device, plan, contents, dispatcher, recorder, progress};
        if (options.sampling)
            result.measurements = sample(run, *options.sampling);
        else
            runOnce(run, !options.stepwise);
        device.retainedObjects = dispatcher.takeRetainedObjects();

        progress.announce({RunProgress::Phase::Reading});
        result.overruns = guards.inspect(dispatcher.holders());
        guards.markIntact();
        device.buffers = renamed(declared, dispatcher.holders());
        collect(device, plan.checks, contents, recorder, result);
        if (result.overruns.empty())
            rejectUnwritten(run, declared, result.checks);
    }
    // Some clocks show their fault only in the steps' own events. After an overrun, the driver is not safe to reuse.
    if (result.overruns.empty() && device.clock.review()) {
        const os::MutedOutput muted; // This pass is only for timing, so its text must not show twice.
        restartTimeLimit(progress);
        return execute(device, plan, contents, options);
    }
    result.generatedBytes = contents.generatedBytes() - generatedBefore;
    device.isRunWhole = true;
    return result;
}

} // namespace kiln
