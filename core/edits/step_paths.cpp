#include "core/edits/step_paths.h"

#include "core/edits/step_text.h"

namespace kiln {
namespace {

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

StepPath pathOfLaunch(const Workspace& workspace, std::size_t number)
{
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    return number < launches.size() ? launches[number].path : StepPath();
}

std::optional<std::size_t> launchNumberOf(const Workspace& workspace, const StepPath& path)
{
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    const auto found = std::ranges::find(launches, path, &LaunchEntry::path);
    return found == launches.end() ? std::optional<std::size_t>() : found - launches.begin();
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
