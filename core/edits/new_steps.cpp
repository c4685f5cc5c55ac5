#include "core/edits/new_steps.h"

#include "core/edits/buffer_edits.h"
#include "core/edits/guess.h"
#include "core/edits/guess_pipeline.h"
#include "core/edits/step_edits.h"
#include "core/model/error.h"
#include "core/model/step_kinds.h"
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
    return !operandTextsOf(step, Operand::Kind::Buffer).empty();
}

StepPath addStep(Workspace& workspace, const Programs& programs, const StepPath& gap, Step step)
{
    if (needsBuffer(step) && workspace.buffers.empty())
        refuse("This step needs a buffer. Add one first.");
    const std::vector<std::string> recent = buffersByRecency(workspace, gap);
    const std::vector<std::string*> buffers = operandsOf(step, Operand::Kind::Buffer);
    for (std::string* buffer : buffers)
        *buffer = buffer == buffers.front() ? recent.front() : twinOf(workspace, recent.front(), recent);
    for (std::string* event : operandsOf(step, Operand::Kind::UserEvent))
        *event = freeEventName(workspace, "go");
    if (auto* swap = std::get_if<SwapSpec>(&step.action)) // The latest output is named second.
        std::swap(swap->first, swap->second);
    if (auto* repeat = std::get_if<RepeatSpec>(&step.action))
        *repeat = newLoop(workspace);
    const auto* launch = std::get_if<LaunchSpec>(&step.action);
    const KernelInfo* kernel = launch ? findKernel(*launch, programs).kernel : nullptr;
    insertStep(workspace, gap, std::move(step));
    if (const auto number = launchNumberOf(workspace, gap); number && kernel)
        guessAddedLaunch(workspace, *number, *kernel);
    return gap;
}

} // namespace kiln
