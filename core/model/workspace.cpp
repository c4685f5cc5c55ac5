#include "core/model/workspace.h"

#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace {

void collect(const std::vector<Step>& steps, const ListedStep& outer, std::vector<ListedStep>& all)
{
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const ListedStep listed{&steps[i], inside(outer.path, i), outer.isDisabled || steps[i].isDisabled};
        all.push_back(listed);
        if (const auto* inner = stepsInside(steps[i]))
            collect(*inner, listed, all);
    }
}

} // namespace

// Written out, since clang 16 crashes on defaulting these recursive comparisons.
bool Value::operator==(const Value& other) const
{
    return content == other.content;
}

bool RepeatSpec::operator==(const RepeatSpec& other) const
{
    return count == other.count && counter == other.counter && steps == other.steps;
}

const Value* Value::field(std::string_view name) const
{
    const Field* found = fields() ? findNamed(*fields(), name) : nullptr;
    return found ? &found->value : nullptr;
}

std::vector<QueueSpec> queuesOf(const Workspace& workspace)
{
    std::vector<QueueSpec> queues{{std::string(defaultQueue)}};
    for (const QueueSpec& queue : workspace.queues)
        (queue.name == defaultQueue ? queues.front() : queues.emplace_back()) = queue;
    return queues;
}

const std::vector<Step>* stepsInside(const Step& step)
{
    const auto* repeat = std::get_if<RepeatSpec>(&step.action);
    return repeat ? &repeat->steps : nullptr;
}

const Step* findStep(const Workspace& workspace, const StepPath& path)
{
    const Step* step = nullptr;
    for (const std::size_t index : path) {
        const auto* steps = step ? stepsInside(*step) : &workspace.steps;
        if (!steps || index >= steps->size())
            return nullptr;
        step = &(*steps)[index];
    }
    return step;
}

Step& stepIn(Workspace& workspace, const StepPath& path)
{
    const Step* step = findStep(workspace, path);
    if (!step)
        refuse("There is no step {}.", inQuotes(placeOfStep(path)));
    return const_cast<Step&>(*step);
}

std::vector<const RepeatSpec*> loopsAround(const Workspace& workspace, const StepPath& path)
{
    std::vector<const RepeatSpec*> loops;
    for (auto end = path.begin(); end != path.end(); ++end) {
        const Step* step = findStep(workspace, {path.begin(), end});
        if (const auto* loop = step ? std::get_if<RepeatSpec>(&step->action) : nullptr)
            loops.push_back(loop);
    }
    return loops;
}

std::vector<std::string> countersAround(const Workspace& workspace, const StepPath& path)
{
    std::vector<std::string> names(path.empty() ? 0 : path.size() - 1);
    std::ranges::transform(loopsAround(workspace, path), names.begin(), &RepeatSpec::counter);
    return names;
}

std::vector<ListedStep> listSteps(const Workspace& workspace)
{
    std::vector<ListedStep> all;
    collect(workspace.steps, {}, all);
    return all;
}

void forEachStep(std::vector<Step>& steps, const std::function<void(Step&)>& change)
{
    for (Step& step : steps) {
        change(step);
        if (auto* repeat = std::get_if<RepeatSpec>(&step.action))
            forEachStep(repeat->steps, change);
    }
}

std::vector<LaunchEntry> launchesOf(const Workspace& workspace)
{
    std::vector<LaunchEntry> launches;
    for (const auto& [step, path, isDisabled] : listSteps(workspace)) {
        if (const auto* launch = std::get_if<LaunchSpec>(&step->action))
            launches.push_back({launch, path, countersAround(workspace, path), isDisabled});
    }
    return launches;
}

LaunchSpec& launchAt(Workspace& workspace, std::size_t number)
{
    return const_cast<LaunchSpec&>(*launchesOf(workspace).at(number).launch);
}

Workspace upTo(Workspace workspace, const StepPath& last)
{
    stepIn(workspace, last); // refuses a step that is not there
    for (const ListedStep& listed : listSteps(workspace)) {
        if (isWithin(listed.path, last))
            continue;
        Step& step = stepIn(workspace, listed.path);
        if (auto* repeat = std::get_if<RepeatSpec>(&step.action); repeat && isWithin(last, listed.path))
            repeat->count = fmt::format("min({}, 1)", repeat->count);
        step.isDisabled = step.isDisabled || listed.path > last;
    }
    workspace.checks.clear();
    return workspace;
}

std::vector<Init*> initsOf(Workspace& workspace)
{
    std::vector<Init*> inits;
    inits.reserve(workspace.buffers.size() + workspace.checks.size());
    for (BufferSpec& buffer : workspace.buffers)
        inits.push_back(&buffer.init);
    for (CheckSpec& check : workspace.checks)
        inits.push_back(&check.expect);
    return inits;
}

std::vector<std::string> pythonFilesOf(const Workspace& workspace)
{
    std::vector<std::string> paths;
    for (const Init* init : initsOf(const_cast<Workspace&>(workspace))) {
        if (const auto* python = std::get_if<Init::Python>(&init->form); python && !contains(paths, python->path))
            paths.push_back(python->path);
    }
    return paths;
}

void forEachPath(Workspace& workspace, const std::function<void(std::string&)>& change)
{
    for (ProgramSpec& program : workspace.programs) {
        std::ranges::for_each(program.sources, change);
        std::ranges::for_each(program.include, change);
        if (program.isCompiled())
            change(program.spirv.empty() ? program.binary : program.spirv);
    }
    for (Init* init : initsOf(workspace)) {
        if (auto* file = std::get_if<Init::File>(&init->form))
            change(file->path);
        else if (auto* python = std::get_if<Init::Python>(&init->form))
            change(python->path);
    }
}

} // namespace kiln
