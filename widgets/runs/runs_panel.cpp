#include "widgets/runs/runs_panel.h"

#include "core/devices/ceilings.h"
#include "core/session/history_controller.h"
#include "widgets/common/banner.h"
#include "widgets/common/copying.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/roofline_view.h"
#include "widgets/common/style/theme.h"
#include "widgets/runs/changes_view.h"
#include "widgets/runs/distribution_view.h"
#include "widgets/runs/run_actions.h"
#include "widgets/runs/run_list.h"
#include "widgets/runs/run_text.h"
#include "widgets/runs/timings_view.h"

#include <QEvent>
#include <QMenu>
#include <QTabWidget>
#include <QToolBar>
#include <QToolButton>

namespace kiln {

RunsPanel::RunsPanel(const Context& context)
    : m_context(context)
    , m_banner(new Banner)
    , m_problem(new Message)
    , m_actions(new RunActions(context.document, m_context.history, *m_banner, *this))
    , m_stack(new HintStack)
{
    m_problem->setContentsMargins(8, 2, 8, 2);
    m_stack->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored); // its tab must not make the others tall
    m_stack->setMinimumHeight(40);
    makeColumn(this, {m_banner, {m_stack, 1}, m_problem});

    connect(m_actions, &RunActions::panelWanted, this, [this] { emit m_context.navigation.panelRequested(this); });
    connect(&context.history, &HistoryController::changed, this, &RunsPanel::showState);
    connect(&context.history, &HistoryController::added, this, &RunsPanel::takeNewRun);
    connect(&context.history, &HistoryController::failed, this, [this](const QString& message) {
        // If runs cannot be stored, the dock is raised only the first time that this is reported.
        const bool isNews = m_banner->isHidden();
        m_banner->display(message);
        if (isNews && !m_context.runs.isAutoRun())
            emit m_context.navigation.panelRequested(this);
    });
    connect(&context.history, &HistoryController::succeeded, &context.navigation, &Navigation::statusRequested);
    connect(&context.document, &Document::opened, m_banner, &QWidget::hide);
    showState();
}

void RunsPanel::makeViews()
{
    auto* menu = new QMenu(this);
    m_actions->fillMenu(*menu);
    m_list = new RunList(m_context.history);
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    m_actions->follow(*m_list);
    m_roofline = new RooflineView;
    m_tabs = new QTabWidget;
    m_tabs->setAccessibleName(tr("Views of the run"));
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(m_timings = new TimingsView, tr("Timings"));
    m_tabs->addTab(m_distribution = new DistributionView, tr("Distribution"));
    m_tabs->addTab(m_changes = new ChangesView(m_context.history, m_context.document), tr("Changes"));
    m_tabs->addTab(m_rooflinePage = new HintStack(m_roofline), tr("Roofline"));
    m_tabs->setCornerWidget(makeButtons(menu));

    auto* splitter = makeSplitter({m_list, m_details = new HintStack(m_tabs)}, {4900, 5100});
    m_stack->setContent(splitter);

    connect(m_list, &QWidget::customContextMenuRequested, menu, [this, menu](QPoint point) {
        popUpWithCopying(menu->actions(), m_list, m_list->viewport()->mapToGlobal(point));
    });
    connect(m_list, &RunList::chosenChanged, this, &RunsPanel::showChosen);
    connect(m_list, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (m_list->chosen().size() == 2)
            m_tabs->setCurrentWidget(m_changes);
    });
    connect(m_tabs, &QTabWidget::currentChanged, this, &RunsPanel::showChosen);
    connect(m_actions, &RunActions::editorComparisonWanted, this, [this] {
        m_changes->setReference(ChangesView::Editor);
        m_tabs->setCurrentWidget(m_changes);
        emit m_context.navigation.panelRequested(this);
    });
    connect(&m_context.devices, &DeviceList::ceilingsChanged, this, &RunsPanel::showChosen);
    showChosen();
}

QWidget* RunsPanel::makeButtons(QMenu* menu)
{
    auto* buttons = new QWidget;
    auto* layout = makeRow(buttons, {}, {0, 0, 4, 1}, 2);
    for (QAction* action : {m_actions->pin(), m_actions->restore()})
        layout->addWidget(makeActionButton(action));
    auto* more = new QToolButton;
    more->setIcon(themedIcon("more", &Colors::muted));
    more->setToolTip(tr("More for this run"));
    more->setAccessibleName(more->toolTip());
    connect(more, &QToolButton::clicked, menu, [=] { menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
    layout->addWidget(more);
    return buttons;
}

void RunsPanel::addActionsTo(QMenu& menu, QToolBar& toolBar) const
{
    toolBar.addSeparator();
    toolBar.addAction(m_actions->benchmark());
    auto* button = qobject_cast<QToolButton*>(toolBar.widgetForAction(m_actions->benchmark()));
    button->setMenu(new QMenu(button));
    button->menu()->addAction(m_actions->coldCache());
    button->setPopupMode(QToolButton::MenuButtonPopup);
    menu.addSeparator();
    menu.addActions({m_actions->benchmark(), m_actions->coldCache()});
    m_actions->fillMenu(*menu.addMenu(tr("Selected R&un")));
}

bool RunsPanel::event(QEvent* event)
{
    if (event->type() == QEvent::WindowActivate)
        m_context.history.refresh();
    else if (event->type() == QEvent::Show)
        showChosen();
    return QWidget::event(event);
}

void RunsPanel::takeNewRun(const std::string& id)
{
    const StoredRun* run = m_context.history.find(id);
    if (!run || !run->record)
        return;
    // Automatic runs go on while someone looks at an older run.
    const auto chosen = m_list->chosen();
    if (run->record->kind != RunRecord::Kind::AutoRun || chosen.empty() || chosen.front()->number + 1 >= run->number)
        m_list->choose(id);
    if (run->record->isBenchmark()) {
        if (m_tabs->currentWidget() == m_changes)
            m_tabs->setCurrentWidget(m_timings);
        // A benchmark of variants without a baseline is a ranking, which has a panel of its own.
        if (m_context.document.workspace().variants.empty() || !run->record->baseline.empty())
            emit m_context.navigation.panelRequested(this);
    }
}

void RunsPanel::showState()
{
    const QString problem = qt(m_context.history.problem());
    const bool isEmpty = m_context.history.runs().empty();
    if (!isEmpty && !m_list)
        makeViews();
    m_problem->display(isEmpty ? QString() : problem, Tone::Warning);
    m_stack->setHint(!isEmpty ? QString()
                     : !problem.isEmpty()
                         ? problem
                         : tr("Each Run (F5) and Benchmark (F6) is kept here with its source. Pin one, "
                              "and later benchmarks say whether an edit helped."));
}

/// Only the view that can be seen is filled.
void RunsPanel::showChosen()
{
    if (!isVisible() || !m_list)
        return;
    const auto chosen = m_list->chosen();
    const auto damaged = std::ranges::find_if(chosen, [](const StoredRun* run) { return !run->record; });
    if (chosen.empty() || chosen.size() > 2)
        return m_details->setHint(tr("Select a run to see its timings, or two to see what changed between them."));
    if (damaged != chosen.end())
        return m_details->setHint(qt((*damaged)->damage) + " " + tr("No other run is affected. Delete removes it."));
    m_details->setHint({});
    const StoredRun& run = *chosen.front();
    const StoredRun* other = chosen.size() == 2 ? chosen.back() : nullptr;
    const StoredRun* baseline = m_context.history.find(run.record->baseline);
    if (m_tabs->currentWidget() == m_timings)
        m_timings->display(run, baseline, m_context.history.pinned() != nullptr);
    else if (m_tabs->currentWidget() == m_distribution)
        m_distribution->display(run, other ? other : baseline);
    else if (m_tabs->currentWidget() == m_rooflinePage)
        showRoofline(run.record->timings);
    else
        m_changes->display(run, other);
}

void RunsPanel::showRoofline(const Benchmark& timings)
{
    std::vector<Timing> kernels = timings.kernels;
    std::erase_if(kernels, [](const Timing& kernel) {
        return kernel.gigabytesPerSecond() <= 0 || kernel.gigaflopsPerSecond() <= 0;
    });
    const auto known = recallPeaks(timings.device, timings.driver);
    m_rooflinePage->setHint(
        kernels.empty() ? tr("Give a launch both bytes and flops, in the Launch panel, to place it on the roofline.")
        : !known
            ? tr("The roofline needs the ceilings of %1. Choose Devices > Measure Ceilings.").arg(qt(timings.device))
            : QString());
    if (known && !kernels.empty())
        m_roofline->display(std::move(kernels), known->peaks);
}

} // namespace kiln
