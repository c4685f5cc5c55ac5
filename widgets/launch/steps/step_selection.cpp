#include "widgets/launch/steps/step_selection.h"

#include "core/session/inspection_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"

#include <utility>

namespace kiln {
namespace {

/// For a step that has gone: the one before it, which it was most likely added after, or the one that a loop held.
StepPath neighbouringStep(const Workspace& before, const Workspace& after, const StepPath& path)
{
    const std::vector<ListedStep> old = listSteps(before);
    const std::vector<ListedStep> now = listSteps(after);
    if (now.empty())
        return {};
    const auto gone = std::ranges::find(old, path, &ListedStep::path);
    if (gone == old.end())
        return now.front().path;
    const auto* inside = stepsInside(*gone->step);
    const std::ptrdiff_t index = (gone - old.begin()) - (inside && !inside->empty() ? 0 : 1);
    return now.begin()[std::clamp<std::ptrdiff_t>(index, 0, std::ssize(now) - 1)].path;
}

} // namespace

StepSelection::StepSelection(const Context& context, QObject* parent)
    : QObject(parent)
    , m_context(context)
{
    connect(&context.document, &Document::opened, this, [this] {
        m_known = {};
        m_path.clear();
        m_problem = {};
    });
    connect(&context.document, &Document::workspaceChanged, this, &StepSelection::follow);
    connect(&context.inspection, &InspectionController::inspected, this, [this] {
        m_problem = m_context.inspection.problem();
        emit changed();
    });
    connect(&context.navigation, &Navigation::currentLaunchChanged, this, [this] {
        if (!m_intended)
            select(pathOfLaunch(m_context.document.workspace(), m_context.navigation.currentLaunch()));
    });
    follow();
}

const Step* StepSelection::step() const
{
    return findStep(m_context.document.workspace(), m_path);
}

void StepSelection::select(const StepPath& path)
{
    if (path == m_path || !findStep(m_known, path))
        return;
    emit otherStepSelected();
    settle(path, pathOfLaunch(m_known, m_context.navigation.currentLaunch()));
}

void StepSelection::edit(const QString& title, const std::function<StepPath(Workspace&)>& change)
{
    const Outcome outcome =
        attempt([&] { m_context.document.edit(title, [&](Workspace& workspace) { m_intended = change(workspace); }); });
    // Changing places with an equal step changes nothing but the selection.
    if (const std::optional<StepPath> intended = std::exchange(m_intended, std::nullopt))
        select(*intended);
    emit edited(qt(outcome.message));
}

void StepSelection::follow()
{
    const Workspace old = std::exchange(m_known, {.steps = m_context.document.workspace().steps});
    if (const StepPath atFault = pathOfStep(m_problem.place); !atFault.empty()) {
        const StepPath now = followStep(old, m_known, atFault);
        m_problem.place.replace(0, placeOfStep(atFault).size(), placeOfStep(now));
        m_problem = now.empty() ? Outcome() : m_problem;
    }
    const StepPath same = followStep(old, m_known, m_path);
    StepPath path = m_intended.value_or(firstNewStep(old, m_known));
    if (const StepPath first = pathOfLaunch(m_known, 0); old.steps.empty() && !first.empty())
        path = first;
    if (!findStep(m_known, path))
        path = same.empty() ? neighbouringStep(old, m_known, m_path) : same;
    if (path != same)
        emit otherStepSelected();
    settle(std::move(path), followStep(old, m_known, pathOfLaunch(old, m_context.navigation.currentLaunch())));
}

/// While another kind of step is selected, `launch` stays the current one.
void StepSelection::settle(StepPath path, const StepPath& launch)
{
    m_intended = m_path = std::move(path);
    m_context.navigation.selectLaunch(
        launchNumberOf(m_known, m_path).value_or(launchNumberOf(m_known, launch).value_or(0)));
    m_intended.reset();
    emit changed();
}

} // namespace kiln
