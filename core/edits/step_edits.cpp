#include "core/edits/step_edits.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/mentions.h"
#include "core/model/step_kinds.h"
#include "core/model/text.h"
#include "core/planning/waits.h"

#include <map>
#include <utility>

namespace kiln {
namespace {

using Names = std::set<std::string>;

/// The list that holds a step or a gap.
const std::vector<Step>& listAround(const Workspace& workspace, const StepPath& path)
{
    const Step* loop = path.size() > 1 ? findStep(workspace, outerOf(path)) : nullptr;
    const auto* steps = loop ? stepsInside(*loop) : path.size() == 1 ? &workspace.steps : nullptr;
    if (!steps || path.back() > steps->size())
        refuse("There is no step {}.", inQuotes(placeOfStep(path)));
    return *steps;
}

std::vector<Step>& listAround(Workspace& workspace, const StepPath& path)
{
    return const_cast<std::vector<Step>&>(listAround(std::as_const(workspace), path));
}

std::ptrdiff_t indexOf(const StepPath& path)
{
    return static_cast<std::ptrdiff_t>(path.back());
}

std::size_t loopDepth(const Step& step)
{
    const auto* steps = stepsInside(step);
    if (!steps)
        return 0;
    std::size_t deepest = 0;
    for (const Step& inner : *steps)
        deepest = std::max(deepest, loopDepth(inner));
    return deepest + 1;
}

/// A file with deeper loops could be saved, but never opened again.
void checkNesting(std::size_t loopsAround, const Step& step)
{
    if (loopsAround + loopDepth(step) > limits::nesting)
        refuse("Loops would be nested too deeply: the limit is {} levels.", limits::nesting);
}

/// Calls `visit` with each id and user event.
void forEachName(std::vector<Step>& steps, const std::function<void(std::string&)>& visit)
{
    forEachStep(steps, [&](Step& step) {
        if (!step.id.empty())
            visit(step.id);
        for (std::string* event : operandsOf(step, Operand::Kind::UserEvent))
            visit(*event);
    });
}

Names declaredIn(std::vector<Step> steps)
{
    Names names;
    forEachName(steps, [&](const std::string& name) { names.insert(name); });
    return names;
}

Names takenIn(const Workspace& workspace)
{
    Names names = declaredIn(workspace.steps);
    for (const ListedStep& listed : listSteps(workspace))
        names.insert(listed.step->after.begin(), listed.step->after.end());
    return names;
}

std::string freeAmong(const Names& taken, std::string_view wish)
{
    // The copy of "a_2" is "a_3".
    const std::size_t last = wish.find_last_not_of("0123456789");
    const bool isNumbered = last != std::string_view::npos && last + 1 < wish.size() && wish[last] == '_';
    std::string name(wish);
    for (int number = 2; taken.contains(name); ++number)
        name = fmt::format("{}_{}", isNumbered ? wish.substr(0, last) : wish, number);
    return name;
}

/// An empty new name drops the wait.
void redirectWaits(std::vector<Step>& steps, const std::map<std::string, std::string>& newNames)
{
    forEachStep(steps, [&](Step& step) {
        for (const std::string& name : std::exchange(step.after, {})) {
            const auto found = newNames.find(name);
            if (found == newNames.end())
                step.after.push_back(name);
            else if (!found->second.empty() && !contains(step.after, found->second))
                step.after.push_back(found->second);
        }
    });
}

void rename(Workspace& workspace, std::string& name, const std::string& newName)
{
    if (name == newName)
        return;
    if (newName.find(',') != std::string::npos)
        refuse("A name takes no comma, since commas part the names that a step waits for.");
    if (!newName.empty() && declaredIn(workspace.steps).contains(newName))
        refuse("{} is an id or a user event already. Choose another name.", inQuotes(newName));
    const std::string old = std::exchange(name, newName);
    if (!old.empty() && !declaredIn(workspace.steps).contains(old))
        redirectWaits(workspace.steps, {{old, newName}});
}

void dropWaitsForGone(Workspace& workspace, const Names& before)
{
    const Names left = declaredIn(workspace.steps);
    std::map<std::string, std::string> gone;
    for (const std::string& name : before) {
        if (!left.contains(name))
            gone.try_emplace(name);
    }
    redirectWaits(workspace.steps, gone);
}

} // namespace

StepPath gapAfter(const Workspace& workspace, const StepPath& path)
{
    const Step* step = findStep(workspace, path);
    if (!step)
        return {workspace.steps.size()};
    const auto* steps = stepsInside(*step);
    return steps && steps->empty() ? inside(path, 0) : inside(outerOf(path), path.back() + 1);
}

StepPath gapAbove(const Workspace& workspace, const StepPath& path)
{
    if (!findStep(workspace, path))
        return {};
    if (path.back() == 0)
        return outerOf(path);
    const StepPath above = inside(outerOf(path), path.back() - 1);
    const auto* steps = stepsInside(listAround(workspace, path)[above.back()]);
    return steps ? inside(above, steps->size()) : above;
}

StepPath gapBelow(const Workspace& workspace, const StepPath& path)
{
    if (!findStep(workspace, path))
        return {};
    const StepPath outer = outerOf(path);
    const StepPath below = inside(outer, path.back() + 1);
    if (const Step* next = findStep(workspace, below))
        return stepsInside(*next) ? inside(below, 0) : inside(outer, path.back() + 2);
    return outer.empty() ? outer : inside(outerOf(outer), outer.back() + 1);
}

StepPath insertStep(Workspace& workspace, const StepPath& gap, Step step)
{
    std::vector<Step>& steps = listAround(workspace, gap);
    checkNesting(gap.size() - 1, step);
    steps.insert(steps.begin() + indexOf(gap), std::move(step));
    return gap;
}

StepPath moveStep(Workspace& workspace, const StepPath& path, StepPath gap)
{
    Step step = stepIn(workspace, path);
    listAround(workspace, gap);
    if (gap.size() > path.size() && isWithin(gap, path))
        refuse("A loop cannot be moved into itself.");
    checkNesting(gap.size() - 1, step);
    std::vector<Step>& steps = listAround(workspace, path);
    steps.erase(steps.begin() + indexOf(path));
    const std::size_t level = path.size() - 1;
    if (gap.size() > level && isWithin(gap, outerOf(path)) && gap[level] > path[level])
        --gap[level];
    return insertStep(workspace, gap, std::move(step));
}

StepPath wrapInLoop(Workspace& workspace, const StepPath& path)
{
    Step& step = stepIn(workspace, path);
    checkNesting(path.size(), step);
    RepeatSpec loop = newLoop(workspace);
    loop.steps.push_back(step);
    step = {std::move(loop)};
    return path;
}

StepPath duplicateStep(Workspace& workspace, const StepPath& path)
{
    std::vector<Step> copy{stepIn(workspace, path)};
    Names taken = takenIn(workspace);
    std::map<std::string, std::string> newNames;
    forEachName(copy, [&](std::string& name) {
        name = newNames.try_emplace(name, freeAmong(taken, name)).first->second;
        taken.insert(name);
    });
    redirectWaits(copy, newNames);
    return insertStep(workspace, inside(outerOf(path), path.back() + 1), std::move(copy.front()));
}

StepPath removeStep(Workspace& workspace, const StepPath& path)
{
    const Names names = declaredIn({stepIn(workspace, path)});
    std::vector<Step>& steps = listAround(workspace, path);
    steps.erase(steps.begin() + indexOf(path));
    dropWaitsForGone(workspace, names);
    return steps.empty() ? outerOf(path) : inside(outerOf(path), std::min(path.back(), steps.size() - 1));
}

void removeSteps(Workspace& workspace, const std::function<bool(const Step&)>& isGone)
{
    const Names names = declaredIn(workspace.steps);
    std::erase_if(workspace.steps, isGone);
    forEachStep(workspace.steps, [&](Step& step) {
        if (auto* repeat = std::get_if<RepeatSpec>(&step.action))
            std::erase_if(repeat->steps, isGone);
    });
    dropWaitsForGone(workspace, names);
}

RepeatSpec newLoop(const Workspace& workspace)
{
    Names taken = namesMentionedIn(workspace);
    for (const Param& param : workspace.params)
        taken.insert(param.name);
    for (const ListedStep& listed : listSteps(workspace)) {
        if (const auto* repeat = std::get_if<RepeatSpec>(&listed.step->action))
            taken.insert(repeat->counter);
    }
    return {"10", freeAmong(taken, "t")};
}

std::string freeEventName(const Workspace& workspace, std::string_view wish)
{
    return freeAmong(takenIn(workspace), wish);
}

void setStepId(Workspace& workspace, const StepPath& path, const std::string& id)
{
    rename(workspace, stepIn(workspace, path).id, id);
}

void setSignalledEvent(Workspace& workspace, const StepPath& path, const std::string& event)
{
    if (event.empty())
        refuse("A user event needs a name.");
    rename(workspace, *operandsOf(stepIn(workspace, path), Operand::Kind::UserEvent).at(0), event);
}

std::vector<Awaitable> awaitablesFor(const Workspace& workspace, const StepPath& path)
{
    std::vector<Awaitable> all;
    for (const ListedStep& listed : listSteps(workspace)) {
        if (listed.path == path)
            continue;
        if (const std::string& id = listed.step->id; !id.empty()) {
            const Outcome order = attempt([&] { checkOrder(id, listed.path, path); });
            all.push_back({id, listed.path, false, order.ok()});
        }
        for (const std::string& event : operandTextsOf(*listed.step, Operand::Kind::UserEvent))
            all.push_back({event, listed.path, true});
    }
    return all;
}

} // namespace kiln
