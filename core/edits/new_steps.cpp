#include "core/edits/new_steps.h"

#include "core/edits/buffer_edits.h"
#include "core/edits/guess.h"
#include "core/edits/guess_pipeline.h"
#include "core/edits/step_edits.h"
#include "core/model/error.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/planning/launches.h"

namespace kiln {
namespace {

/// A buffer that can change places with another, or be copied from it.
std::string twinOf(Workspace& workspace, const std::string& name, const std::vector<std::string>& candidates)
{
    BufferSpec twin = *findNamed(workspace.buffers, name);
    const auto form = [](const BufferSpec& b) { return std::tie(b.type, b.shape, b.image, b.isArray, b.parent); };
    for (const std::string& candidate : candidates) {
        if (candidate != name && !twin.shape.empty() && form(*findNamed(workspace.buffers, candidate)) == form(twin))
            return candidate;
    }
    twin.name = freeBufferName(workspace, name);
    twin.note.clear();
    if (const BufferSpec* parent = findNamed(workspace.buffers, twin.parent); parent && twin.type.empty())
        twin.type = parent->type;
    twin.parent = twin.offset = {};
    if (!twin.shape.empty() && (twin.image || !twin.type.empty())) // else its file tells them
        twin.init = {};
    workspace.buffers.push_back(twin);
    return twin.name;
}

} // namespace

std::vector<LaunchSpec> kernelChoices(const Programs& programs)
{
    std::vector<LaunchSpec> choices;
    for (const ProgramInfo& program : programs) {
        for (const KernelInfo& kernel : program.kernels)
            choices.push_back({kernel.name, programs.size() > 1 ? program.name : ""});
    }
    return choices;
}

bool needsBuffer(const Step& step)
{
    return std::holds_alternative<SwapSpec>(step.action) || std::holds_alternative<CopySpec>(step.action)
        || std::holds_alternative<ResetSpec>(step.action) || std::holds_alternative<ReadSpec>(step.action);
}

StepPath addStep(Workspace& workspace, const Programs& programs, const StepPath& gap, Step step)
{
    if (needsBuffer(step) && workspace.buffers.empty())
        refuse("This step needs a buffer. Add one first.");
    const std::vector<std::string> recent = buffersByRecency(workspace, gap);
    const KernelInfo* kernel = nullptr;
    const Overloaded fill{
        [&](LaunchSpec& launch) { kernel = findKernel(launch, programs).kernel; },
        [&](RepeatSpec& repeat) { repeat = newLoop(workspace); },
        [&](SwapSpec& swap) {
            swap = {twinOf(workspace, recent.front(), recent), recent.front()};
        },
        [&](CopySpec& copy) {
            copy = {recent.front(), twinOf(workspace, recent.front(), recent)};
        },
        [&](ResetSpec& reset) { reset.buffer = recent.front(); },
        [&](ReadSpec& read) { read.buffer = recent.front(); },
        [&](SignalSpec& signal) { signal.event = freeEventName(workspace, "go"); },
        [](auto&) {},
    };
    std::visit(fill, step.action);
    insertStep(workspace, gap, std::move(step));
    if (const auto number = launchNumberOf(workspace, gap); number && kernel)
        guessAddedLaunch(workspace, *number, *kernel);
    return gap;
}

} // namespace kiln
