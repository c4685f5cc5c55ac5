#include "widgets/timeline/timeline_panel.h"

#include "core/edits/step_paths.h"
#include "core/model/text.h"
#include "core/session/replay_controller.h"
#include "core/session/run_controller.h"
#include "widgets/common/navigation.h"

#include <QApplication>
#include <QPointer>

namespace kiln {

TimelinePanel::TimelinePanel(const Context& context)
    : TimelineView(context.document, tr("After a run (F5), what the host and each queue did appears here."))
    , m_context(context)
{
    connect(this, &TimelineView::wanted, this, [this] { emit m_context.navigation.panelRequested(this); });
    connect(&state(), &TimelineState::selected, this, [this] {
        const std::shared_ptr<const TimelineIndex> index = state().index();
        const Event& event = index->eventOf(*state().selection());
        const EventLabel* label = index->labelOf(event);
        if (label)
            showStep(*label);
        if (label && !label->path.empty() && label->kind != EventKind::Signal)
            m_context.replay.showAfter({event.label, event.turn});
    });
    connect(&context.runs, &RunController::lastRunChanged, this, [this] { setRun(m_context.runs.lastRun()); });
    const auto markEarlier = [this] { setEarlier(m_context.runs.isLastRunEarlier()); };
    connect(&context.runs, &RunController::lastRunChanged, this, markEarlier);
    connect(&context.runs, &RunController::finished, this, markEarlier);
    connect(&context.inspection, &InspectionController::inspected, this, markEarlier);
    connect(&context.document, &Document::opened, this, &TimelineView::clearFilter);
}

/// The steps may have been edited since the run, so a step is shown only if its path still leads to one of its kind.
void TimelinePanel::showStep(const EventLabel& label)
{
    const QPointer<QWidget> focused = QApplication::focusWidget();
    const FinishedRun& run = state().index()->run();
    const Workspace& workspace = m_context.document.workspace();
    const Step* step = findStep(workspace, label.path);
    const Step* then = step && run.workspace ? findStep(*run.workspace, label.path) : nullptr;
    const auto* launch = step ? std::get_if<LaunchSpec>(&step->action) : nullptr;
    if (label.path.empty()) {
        emit m_context.navigation.bufferRequested(label.name);
    } else if (then && then->action.index() == step->action.index()
               && (label.kind != EventKind::Kernel || (launch && launch->kernel == label.name))) {
        if (const auto number = launchNumberOf(workspace, label.path))
            m_context.navigation.selectLaunch(*number);
        emit m_context.navigation.stepRequested(label.path);
    }
    if (const auto number = static_cast<std::size_t>(&label - run.result.labels.data());
        run.plan && number < run.plan->launches.size()) {
        const ProgramInfo* program = findNamed(m_context.inspection.programs(), run.plan->launches[number].program);
        if (const KernelInfo* kernel = program ? findNamed(program->kernels, label.name) : nullptr;
            kernel && kernel->line > 0)
            emit m_context.navigation.sourceRequested(std::string(kernel->file), kernel->line, 1);
    }
    if (focused && isAncestorOf(focused))
        focused->setFocus();
}

} // namespace kiln
