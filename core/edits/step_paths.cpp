#include "core/edits/step_paths.h"

#include "core/edits/step_text.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <charconv>

namespace kiln {
namespace {

void collect(const std::vector<Step>& steps, const ListedStep& outer, std::vector<ListedStep>& all)
{
    for (std::size_t i = 0; i < steps.size(); ++i) {
        ListedStep listed{&steps[i], outer.path, outer.isDisabled || steps[i].isDisabled};
        listed.path.push_back(i);
        all.push_back(listed);
        if (const auto* inside = stepsInside(steps[i]))
            collect(*inside, listed, all);
    }
}

bool isLaunch(const ListedStep& listed)
{
    return std::holds_alternative<LaunchSpec>(listed.step->action);
}

bool looksAlike(const ListedStep& first, const ListedStep& second)
{
    return titleOf(*first.step) == titleOf(*second.step);
}

/// A loop stays the same whatever happens inside it.
bool isSame(const ListedStep& first, const ListedStep& second)
{
    const auto own = [](const Step& step) { return std::tie(step.id, step.queue, step.after, step.isDisabled); };
    return stepsInside(*first.step) ? looksAlike(first, second) && own(*first.step) == own(*second.step)
                                    : *first.step == *second.step;
}

} // namespace

StepPath pathOfStep(std::string_view place)
{
    constexpr std::string_view start = "steps[";
    StepPath path;
    for (const std::string& part : split(place, '.')) {
        std::size_t index = 0;
        if (!part.starts_with(start)
            || std::from_chars(part.data() + start.size(), part.data() + part.size(), index).ec != std::errc())
            break;
        path.push_back(index);
    }
    return path;
}

std::string placeOfStep(const StepPath& path)
{
    return path.empty() ? "" : fmt::format("steps[{}]", fmt::join(path, "].steps["));
}

bool isWithin(const StepPath& path, const StepPath& outer)
{
    return std::ranges::mismatch(path, outer).in2 == outer.end();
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

std::vector<ListedStep> listSteps(const Workspace& workspace)
{
    std::vector<ListedStep> all;
    collect(workspace.steps, {}, all);
    return all;
}

StepPath pathOfLaunch(const Workspace& workspace, std::size_t number)
{
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    return number < launches.size() ? pathOfStep(launches[number].place) : StepPath();
}

std::optional<std::size_t> launchNumberOf(const Workspace& workspace, const StepPath& path)
{
    const std::vector<ListedStep> all = listSteps(workspace);
    const auto found = std::ranges::find(all, path, &ListedStep::path);
    if (found == all.end() || !isLaunch(*found))
        return std::nullopt;
    return std::count_if(all.begin(), found, isLaunch);
}

StepPath followStep(const Workspace& before, const Workspace& after, const StepPath& path)
{
    const std::vector<ListedStep> old = listSteps(before);
    const std::vector<ListedStep> now = listSteps(after);
    const auto step = std::ranges::find(old, path, &ListedStep::path);
    if (step == old.end())
        return {};

    // What the change left alone at either end keeps its order.
    const auto [oldBegin, begin] = std::ranges::mismatch(old, now, isSame);
    if (step < oldBegin)
        return now.begin()[step - old.begin()].path;
    const auto [oldEnd, end] = std::mismatch(old.rbegin(), std::reverse_iterator(oldBegin), now.rbegin(),
                                             std::reverse_iterator(begin), isSame);
    if (step >= oldEnd.base())
        return now.end()[step - old.end()].path;

    const auto rank = [&](const ListedStep& candidate) {
        const std::ptrdiff_t distance = std::abs((&candidate - now.data()) - (step - old.begin()));
        const bool isInPlace = old.size() == now.size() && distance == 0;
        return std::pair(isSame(*step, candidate)       ? 3
                         : isInPlace                    ? 2
                         : looksAlike(*step, candidate) ? 1
                                                        : 0,
                         -distance);
    };
    const auto best = std::ranges::max_element(begin, end.base(), {}, rank);
    return best != end.base() && rank(*best).first > 0 ? best->path : StepPath();
}

StepPath firstNewStep(const Workspace& before, const Workspace& after)
{
    const std::vector<ListedStep> old = listSteps(before);
    const std::vector<ListedStep> now = listSteps(after);
    return now.size() > old.size() ? std::ranges::mismatch(old, now, looksAlike).in2->path : StepPath();
}

} // namespace kiln
