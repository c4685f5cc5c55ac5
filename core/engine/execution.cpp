#include "core/engine/execution.h"

#include "core/engine/allocation.h"
#include "core/engine/collection.h"
#include "core/engine/dispatcher.h"
#include "core/engine/first_contents.h"
#include "core/engine/guards.h"
#include "core/engine/sampler.h"

namespace kiln {

RunResult execute(DeviceState& device, const Plan& plan, ContentStore& contents, const ExecutionOptions& options)
{
    ProgressReporter progress(options.onProgress);
    Recorder recorder(plan.labels);
    RunResult result;
    progress.announce({RunProgress::Phase::Writing});
    const std::uint64_t generatedBefore = contents.generatedBytes();
    contents.keepFor(options.isInteractive || options.sampling ? plan : Plan());
    allocate(device, plan, options.isInteractive, options.isGuarded);
    Guards guards(device, device.buffers);
    writeFirstContents(device.queue, plan, device.buffers, contents, recorder);

    std::vector<std::uint32_t> holders;
    {
        Dispatcher dispatcher(device, plan, device.buffers, recorder, progress, options.stepwise);
        progress.announce({RunProgress::Phase::Launching});
        if (options.sampling)
            result.measurements = sample({device, plan, contents, dispatcher, recorder, progress}, *options.sampling);
        else
            dispatcher.run();
        device.leftovers = dispatcher.takeLeftovers();
        holders = dispatcher.holders();
    }

    progress.announce({RunProgress::Phase::Reading});
    result.overruns = guards.inspect(holders);
    guards.vouch();
    device.buffers = renamed(device.buffers, holders);
    collect(device, plan.checks, contents, recorder, result);
    result.generatedBytes = contents.generatedBytes() - generatedBefore;
    device.isRunWhole = true;
    return result;
}

} // namespace kiln
