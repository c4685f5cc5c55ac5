#include "widgets/window/panel_layout.h"

#include "core/session/debug_session.h"
#include "core/session/session.h"
#include "widgets/buffers/buffer_panel.h"
#include "widgets/common/panel_parts.h"
#include "widgets/debugging/comparison_panel.h"
#include "widgets/debugging/debugger_panel.h"
#include "widgets/debugging/findings_panel.h"
#include "widgets/devices/devices_panel.h"
#include "widgets/editor/build_log_panel.h"
#include "widgets/editor/editor_panel.h"
#include "widgets/editor/source_editor.h"
#include "widgets/launch/launch_panel.h"
#include "widgets/output/output_panel.h"
#include "widgets/programs/all_devices_panel.h"
#include "widgets/programs/compiler_panel.h"
#include "widgets/programs/translation_panel.h"
#include "widgets/runs/runs_panel.h"
#include "widgets/timeline/timeline_panel.h"
#include "widgets/tuning/tune_panel.h"
#include "widgets/welcome/welcome_page.h"
#include "widgets/workspace/workspace_panel.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QSettings>
#include <QSplitter>

namespace kiln {
namespace {

constexpr const char* docksKey = "window/docks";
constexpr const char* centreKey = "window/centre";

/// With nothing in it to take the focus, the panel does, so that no key goes on to the editor.
void focusFirstIn(QWidget* panel)
{
    for (QWidget* part : panel->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        QCoreApplication::sendPostedEvents(part, QEvent::MetaCall); // or one that was just made is not shown yet
    const auto takesFocus = [](const QWidget* widget) {
        return widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus);
    };
    const auto widgets = QWidgetList{panel} + panel->findChildren<QWidget*>();
    const auto isContent = [&](const QWidget* widget) {
        return takesFocus(widget) && !widget->inherits("QPushButton");
    };
    auto first = std::ranges::find_if(widgets, isContent);
    if (first == widgets.end())
        first = std::ranges::find_if(widgets, takesFocus);
    panel->activateWindow();
    (first != widgets.end() ? *first : panel)->setFocus(Qt::TabFocusReason);
}

QSplitter* splitterOf(Qt::Orientation orientation, QWidget* first, QWidget* second)
{
    auto* splitter = new QSplitter(orientation);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({5000, 5000});
    return splitter;
}

} // namespace

PanelLayout::PanelLayout(Session& session, QMainWindow& window, const QList<QWidget*>& notices)
    : QObject(&window)
    , m_session(session)
    , m_window(window)
    , m_docks(*new Docks(window))
    , m_editor(new EditorPanel(session))
    , m_workspace(new WorkspacePanel(session))
    , m_translation(new TranslationPanel(session))
    , m_buffers(new BufferPanel(session))
    , m_runs(new RunsPanel(session))
    , m_timeline(new TimelinePanel(session))
    , m_tune(new TunePanel(session))
    , m_welcome(new WelcomePage(session.document()))
    , m_centre(splitterOf(Qt::Vertical, splitterOf(Qt::Horizontal, m_editor, m_translation), m_buffers))
{
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* notice : notices)
        layout->addWidget(notice);
    for (QWidget* page : std::initializer_list<QWidget*>{m_welcome, m_centre}) {
        layout->addWidget(page, 1);
        page->hide();
    }
    window.setCentralWidget(centre);
    fillDocks();

    connect(&session.document(), &Document::opened, &m_docks, &Docks::takeBackHeight);
    connect(&session.document(), &Document::opened, this, &PanelLayout::showPanels);
    connect(m_welcome, &WelcomePage::dismissed, this, &PanelLayout::showPanels);
    connect(&session, &Session::started, this, [this] {
        if (m_session.document().isOpen())
            showPanels();
    });
    connect(m_buffers->enlargeAction(), &QAction::toggled, this, &PanelLayout::enlargeBuffers);
    connect(m_timeline->enlargeAction(), &QAction::toggled, this, &PanelLayout::enlargeTimeline);
    connect(m_timeline, &TimelinePanel::wanted, this, [this] { bringForward(m_docks.timeline); });
    connect(&session, &Session::sourceRequested, this, &PanelLayout::shrinkBuffers);
    connect(m_runs, &RunsPanel::wanted, this, [this] { showTall(m_docks.runs); });
    connect(m_tune, &TunePanel::wanted, this, [this] { showTall(m_docks.tune); });
    connect(&session, &Session::started, this, [this] { compiler(); });
    connect(&session, &Session::finished, this, [this](Goal goal) { followReport(goal == Goal::Build); });
    followFaultSearches();
}

/// Start-up pays only for the panels that can be seen.
void PanelLayout::fillDocks()
{
    m_docks.devices->setWidget(new DevicesPanel(m_session));
    m_docks.workspace->setWidget(m_workspace);
    m_docks.launch->setWidget(new LaunchPanel(m_session));
    m_docks.timeline->setWidget(m_timeline);
    m_docks.fillLater(m_docks.runs, m_runs);
    m_docks.fillLater(m_docks.tune, m_tune);
    m_docks.fillLater(m_docks.findings, [this] { return new FindingsPanel(m_session); });
    m_docks.fillLater(m_docks.debugger, [this] { return new DebuggerPanel(m_session, m_debuggerActions); });
    m_docks.fillLater(m_docks.comparison, [this] { return new ComparisonPanel(m_session); });
    m_docks.fillLater(m_docks.buildLog, [this] {
        auto* panel = new BuildLogPanel(m_session);
        connect(panel, &BuildLogPanel::definesRequested, this, &PanelLayout::definesRequested);
        return panel;
    });
    m_docks.fillLater(m_docks.allDevices, [this] {
        auto* panel = new AllDevicesPanel(m_session);
        connect(panel, &AllDevicesPanel::wanted, this, [this] { bringForward(m_docks.allDevices); });
        return panel;
    });
    auto* output = new OutputPanel(m_session);
    m_docks.fillLater(m_docks.output, output);
    connect(output, &OutputPanel::hasOutputChanged, this,
            [this](bool hasOutput) { m_docks.output->setWindowTitle(hasOutput ? tr("Output ●") : tr("Output")); });
}

AllDevicesPanel& PanelLayout::allDevices() const
{
    return static_cast<AllDevicesPanel&>(m_docks.panelOf(m_docks.allDevices));
}

DebuggerPanel& PanelLayout::debugger() const
{
    return static_cast<DebuggerPanel&>(m_docks.panelOf(m_docks.debugger));
}

QWidget& PanelLayout::compiler()
{
    if (!m_compiler) {
        m_compiler = new CompilerPanel(m_session);
        m_compiler->hide();
        auto* sources = static_cast<QSplitter*>(m_centre->widget(0));
        sources->addWidget(m_compiler);
        sources->setSizes({5000, 4500, 5000});
    }
    return *m_compiler;
}

void PanelLayout::followFaultSearches()
{
    const FaultSearch& search = m_session.faultSearch();
    const DebugSession& debugger = m_session.debugger();
    // Queued, so that it comes after whatever else the end of a run brings forward.
    connect(
        &search, &FaultSearch::wanted, this, [this] { showTall(m_docks.findings); }, Qt::QueuedConnection);
    connect(&search, &FaultSearch::changed, this, [this, &search] {
        const std::size_t count = search.state().findings.size();
        m_docks.findings->setWindowTitle(count > 0 ? tr("Findings (%1)").arg(count) : tr("Findings"));
    });
    connect(&search, &FaultSearch::compared, this, [this, &search] {
        if (search.comparison())
            showTall(m_docks.comparison);
    });
    connect(&debugger, &DebugSession::began, this, [this] { showTall(m_docks.debugger); });
    // The buffers are an earlier run's, and the source needs their room.
    connect(&debugger, &DebugSession::changed, this,
            [this, &debugger] { m_buffers->setHidden(debugger.phase() != DebugSession::Phase::Idle); });
    connect(&m_session, &Session::lastRunChanged, m_buffers, &QWidget::show);
    connect(&m_session, &Session::elementRequested, m_buffers, &QWidget::show);
}

void PanelLayout::bringForward(QDockWidget* dock)
{
    if (dock != m_docks.devices && m_session.document().isOpen())
        showPanels();
    if (dock != m_docks.launch)
        shrinkBuffers();
    m_docks.panelOf(dock);
    dock->show();
    dock->raise();
}

/// A dock that is low enough for a log has no room for a chart or a table.
void PanelLayout::showTall(QDockWidget* dock)
{
    const int leastHeight = dock == m_docks.tune ? 330 : dock == m_docks.debugger ? 240 : 190;
    bringForward(dock);
    m_docks.lendHeight(dock, leastHeight);
}

/// The launch stays, so that a value can be changed and its effect seen.
void PanelLayout::enlargeBuffers(bool isEnlarged)
{
    m_centre->widget(0)->setHidden(isEnlarged);
    if (!isEnlarged) {
        m_window.restoreState(m_usualDocks);
        return;
    }
    m_usualDocks = m_window.saveState();
    for (QDockWidget* dock : m_docks.all()) {
        if (dock != m_docks.launch && dock->window() == &m_window)
            dock->hide();
    }
}

void PanelLayout::shrinkBuffers() const
{
    m_buffers->enlargeAction()->setChecked(false);
}

/// With whichever panel shares its place and is in front. The editor stays, since a click on a kernel shows its source.
void PanelLayout::enlargeTimeline(bool isEnlarged)
{
    shrinkBuffers();
    QDockWidget* dock = m_docks.timeline;
    for (QDockWidget* other : m_window.tabifiedDockWidgets(dock))
        dock = isInView(other) ? other : dock;
    if (!isEnlarged)
        return m_docks.restoreHeights(dock, m_usualHeights);
    bringForward(dock);
    m_usualHeights = m_docks.heightsWith(dock);
    m_docks.setHeight(dock, m_window.height() * 11 / 20);
}

void PanelLayout::followReport(bool wasBuild)
{
    const Report* report = m_session.report();
    const std::size_t count = report ? report->diagnostics.size() : 0;
    m_docks.buildLog->setWindowTitle(count > 0 ? tr("Build log (%1)").arg(count) : tr("Build log"));
    if (m_session.isLive() && !wasBuild)
        return; // half-typed code fails all the time, and panels must not flip while someone types
    if (report && (wasBuild || report->outcome.status == Status::BuildError))
        bringForward(m_docks.buildLog);
    else if (count == 0 && isInView(m_docks.buildLog))
        m_docks.timeline->raise(); // the errors that brought the log up are gone
}

void PanelLayout::addActions(QMenu& menu)
{
    menu.addAction(tr("Editor"), Qt::ALT | Qt::Key_0, this, [this] {
        if (m_session.document().isOpen())
            showPanels();
        shrinkBuffers();
        m_window.activateWindow();
        if (SourceEditor* editor = m_editor->currentEditor())
            editor->setFocus();
    });
    int key = Qt::Key_1;
    for (QDockWidget* dock :
         {m_docks.devices, m_docks.workspace, m_docks.launch, m_docks.timeline, m_docks.buildLog, m_docks.output}) {
        menu.addAction(dock->windowTitle(), Qt::ALT | static_cast<Qt::Key>(key++), dock, [this, dock] {
            bringForward(dock);
            focusFirstIn(dock->widget());
        });
    }
    menu.addAction(tr("&Compiler Output"), Qt::ALT | Qt::Key_7, this,
                   [this](bool isShown) { compiler().setVisible(isShown); })
        ->setCheckable(true);
    menu.addAction(m_translation->showAction());
    menu.addAction(tr("Buffers"), Qt::ALT | Qt::Key_8, this, [this] { focusFirstIn(m_buffers); });
    menu.addAction(tr("Runs"), Qt::ALT | Qt::Key_9, this, [this] {
        showTall(m_docks.runs);
        focusFirstIn(m_runs);
    });
    key = Qt::Key_1;
    for (QDockWidget* dock : {m_docks.findings, m_docks.debugger, m_docks.comparison, m_docks.tune}) {
        menu.addAction(dock->windowTitle(), Qt::CTRL | Qt::ALT | static_cast<Qt::Key>(key++), dock, [this, dock] {
            showTall(dock);
            focusFirstIn(dock->widget());
        });
    }
    menu.addAction(tr("&Reset Layout"), this, [this] {
        if (m_welcome->isHidden())
            return reset();
        QSettings().remove(docksKey);
        QSettings().remove(centreKey);
    });
}

void PanelLayout::reset(const QByteArray& docks)
{
    m_timeline->enlargeAction()->setChecked(false);
    shrinkBuffers();
    m_docks.arrange(docks);
    m_centre->setSizes({5400, 4600});
}

void PanelLayout::showWelcome()
{
    remember();
    m_centre->hide();
    m_welcome->show();
    emit welcomeToggled(true);
    m_docks.arrangeForWelcome();
    m_welcome->refresh();
}

void PanelLayout::showPanels()
{
    if (!m_centre->isHidden())
        return;
    m_welcome->hide();
    emit welcomeToggled(false);
    m_centre->show();
    if (m_window.isVisible())
        restore();
}

void PanelLayout::start()
{
    m_centre->isHidden() ? showWelcome() : restore();
}

void PanelLayout::restore()
{
    const QSettings settings;
    reset(settings.value(docksKey).toByteArray());
    m_centre->restoreState(settings.value(centreKey).toByteArray());
    if (SourceEditor* editor = m_editor->currentEditor())
        editor->setFocus();
}

void PanelLayout::remember() const
{
    if (m_centre->isHidden())
        return;
    m_timeline->enlargeAction()->setChecked(false);
    shrinkBuffers();
    m_docks.takeBackHeight();
    QSettings settings;
    settings.setValue(docksKey, m_window.saveState());
    settings.setValue(centreKey, m_centre->saveState());
}

} // namespace kiln
