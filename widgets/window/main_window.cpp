#include "widgets/window/main_window.h"

#include "core/session/session.h"
#include "widgets/buffers/buffer_panel.h"
#include "widgets/buffers/buffer_saver.h"
#include "widgets/common/copying.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/debugging/debug_actions.h"
#include "widgets/debugging/debugger_panel.h"
#include "widgets/devices/device_chooser.h"
#include "widgets/devices/devices_panel.h"
#include "widgets/editor/assist/code_assist.h"
#include "widgets/editor/caret_label.h"
#include "widgets/editor/editor_actions.h"
#include "widgets/help/help_actions.h"
#include "widgets/launch/steps/step_actions.h"
#include "widgets/profile/profile_actions.h"
#include "widgets/programs/all_devices_panel.h"
#include "widgets/programs/program_actions.h"
#include "widgets/programs/programs_dialog.h"
#include "widgets/programs/translation_panel.h"
#include "widgets/runs/runs_panel.h"
#include "widgets/settings/preferences.h"
#include "widgets/settings/settings_dialog.h"
#include "widgets/timeline/timeline_panel.h"
#include "widgets/timeline/timeline_saver.h"
#include "widgets/tuning/tune_panel.h"
#include "widgets/variants/variant_actions.h"
#include "widgets/welcome/welcome_page.h"
#include "widgets/window/activity_bar.h"
#include "widgets/window/exchange_actions.h"
#include "widgets/window/file_actions.h"
#include "widgets/window/file_drops.h"
#include "widgets/window/file_notices.h"
#include "widgets/window/panel_layout.h"
#include "widgets/window/python_consent.h"
#include "widgets/window/recording_actions.h"
#include "widgets/window/report_saving.h"
#include "widgets/window/tab_order.h"
#include "widgets/window/typed_paths.h"
#include "widgets/window/undo_actions.h"
#include "widgets/workspace/workspace_panel.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QSettings>
#include <QToolBar>

namespace kiln {

MainWindow::MainWindow(Session& session)
    : m_context(session.document, session.devices, session.inspection, session.runs, session.replay, session.data,
                session.checks, session.profiles, session.debugger, session.tuning, session.variants, session.history,
                session.recordings, *new Navigation(session.document))
    , m_files(new FileActions(m_context.document, this))
    , m_panels(new PanelLayout(m_context, *this, {new FileNotices(m_context.document, *m_files)}))
{
    Docks& docks = m_panels->docks();
    new FileDrops(m_context, *m_files, *this);
    new TypedPaths(this);
    setStatusBar(new ActivityBar(m_context));
    statusBar()->addPermanentWidget(makeCaretLabel(m_panels->editor()));

    QToolBar* toolBar = addToolBar(tr("Toolbar"));
    toolBar->setObjectName("toolbar");
    toolBar->setMovable(false);
    toolBar->setIconSize({18, 18});
    toolBar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addFileMenu(toolBar);
    QMenu& editMenu = addEditMenu();
    addViewMenu(editMenu);
    editMenu.addSeparator();
    new CodeAssist(m_context, m_panels->editor(), *editMenu.addMenu(tr("C&ode")));
    QMenu* workspaceMenu = menuBar()->addMenu(tr("&Workspace"));
    auto* programs = new ProgramActions(m_context, *workspaceMenu->addMenu(tr("Pro&gram")), this);
    findChild<StepActions*>()->fillMenu(*workspaceMenu->addMenu(tr("S&teps")));
    workspaceMenu->addSeparator();
    connect(programs, &ProgramActions::buildForAllRequested, this,
            [&docks] { docks.panel<AllDevicesPanel>("allDevices").build(); });
    connect(&m_context.navigation, &Navigation::statusRequested, this, &MainWindow::announce);
    connect(&m_context.navigation, &Navigation::definesRequested, this,
            [this] { editPrograms(m_context.document, this); });
    connect(programs, &ProgramActions::failed, m_files, &FileActions::failed);
    WorkspaceActions& edits = docks.panel<WorkspacePanel>("workspace").edits();
    edits.fillMenu(*workspaceMenu);
    auto* variants = new VariantActions(m_context, *this, docks.byId("variants"));
    variants->fillMenu(*workspaceMenu);
    connect(variants, &VariantActions::failed, m_files, &FileActions::failed);
    new PythonConsent(m_context, this);
    connect(&edits, &WorkspaceActions::failed, m_files, &FileActions::failed);
    addRunMenu(toolBar);
    const auto debug = [&docks](const std::optional<Breakpoint>& sought) {
        docks.panel<DebuggerPanel>("debugger").start(sought);
    };
    QMenu* debugMenu = menuBar()->addMenu(tr("Debu&g"));
    docks.byId("debugger")->addActions(addDebugActions(m_context, m_panels->editor(), debug, *debugMenu, *toolBar));
    docks.panel<DevicesPanel>("devices").fillMenu(*menuBar()->addMenu(tr("Dev&ices")));
    addHelpActions(*this, *menuBar()->addMenu(tr("&Help")));
    followWelcome();
    for (QAction* action : toolBar->actions())
        showKeysInToolTip(action);

    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray())) {
        resize(screen()->availableSize().boundedTo({1680, 1000}));
        if (height() == screen()->availableSize().height())
            setWindowState(Qt::WindowMaximized); // or its frame would push it off the screen
    }
    session.runs.setTimeLimit(ipc::Seconds(Preferences::load().timeLimit));
    m_context.devices.choose(settings.value("device").toString().toStdString());
    connect(&m_context.devices, &DeviceList::currentChanged, this,
            [this] { QSettings().setValue("device", qt(m_context.devices.choice())); });

    connect(&m_context.document, &Document::stateChanged, this, &MainWindow::updateTitle);
    updateTitle();
}

void MainWindow::open(const QString& path)
{
    isRecording(path.toStdString()) ? findChild<RecordingActions*>()->open(path) : m_files->open(path);
}

void MainWindow::showWith(const QString& path)
{
    m_panels->showPanels();
    show();
    open(path);
    if (!m_context.document.isOpen())
        m_panels->showWelcome();
}

QAction* MainWindow::enableWhen(QAction* action, const std::function<bool()>& condition)
{
    const auto update = [=] { action->setEnabled(condition()); };
    connect(&m_context.document, &Document::stateChanged, action, update);
    connect(&m_context.runs, &RunController::busyChanged, action, update);
    connect(&m_context.debugger, &DebugController::changed, action, update);
    update();
    return action;
}

void MainWindow::addFileMenu(QToolBar* toolBar)
{
    const Document& document = m_context.document;
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    m_files->attachTemplates(menu->addMenu(tr("&New")));
    enableWhen(menu->addAction(tr("New &Header or Source…"), Qt::CTRL | Qt::ALT | Qt::Key_N, this,
                               [this] {
                                   if (const std::string path = m_files->createSource(); !path.empty())
                                       emit m_context.navigation.sourceRequested(path, 0, 0);
                               }),
               [&] { return document.isOpen(); });
    toolBar->addAction(
        menu->addAction(themedIcon("open"), tr("&Open…"), QKeySequence::Open, m_files, &FileActions::chooseAndOpen));
    toolBar->actions().back()->setIconText(tr("Open"));
    m_files->attachRecent(menu->addMenu(tr("Open &Recent")));
    menu->addAction(tr("Welcome and &Examples"), Qt::ALT | Qt::Key_Home, m_panels, &PanelLayout::showWelcome);
    menu->addSeparator();
    toolBar->addAction(
        enableWhen(menu->addAction(themedIcon("save"), tr("&Save"), QKeySequence::Save, m_files, &FileActions::save),
                   [&] { return document.isModified(); }));
    enableWhen(menu->addAction(tr("Save Workspace &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, m_files,
                               &FileActions::saveWorkspaceAs),
               [&] { return document.isOpen(); });
    menu->addSeparator();
    new RecordingActions(m_context, *m_files, *menu, this);
    menu->addSeparator();
    connect(new ExchangeActions(m_context, *m_files, *menu, this), &ExchangeActions::done, this,
            [this](const QString& message, bool hasWarnings) {
                hasWarnings ? emit m_files->failed(message) : announce(message);
            });
    menu->addAction(m_panels->translation().saveAction());
    enableWhen(menu->addAction(tr("Save Re&port…"), Qt::CTRL | Qt::ALT | Qt::Key_R, this,
                               [this] { askReportFile(m_context, *m_files, this); }),
               [&] { return document.isOpen(); });
    menu->addSeparator();
    menu->addAction(tr("Se&ttings…"), Qt::CTRL | Qt::Key_Comma, this, [this] { editSettings(m_context.runs, this); });
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

QMenu& MainWindow::addEditMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    addUndoActions(m_context.document, *this, *menu);
    menu->addSeparator();
    offerCopying(*this, *menu);
    menu->addSeparator();
    return *menu;
}

void MainWindow::addViewMenu(QMenu& edit)
{
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    m_panels->addActions(*menu);
    menu->addSeparator();
    menu->addMenu(m_panels->buffers().menu());
    menu->addMenu(m_panels->docks().panel<TimelinePanel>("timeline").menu());
    menu->addSeparator();
    addEditorActions(m_panels->editor(), edit, *menu);
}

void MainWindow::addRunMenu(QToolBar* toolBar)
{
    const auto canStart = [this] { return m_context.document.isOpen(); };
    auto* chooser = new DeviceChooser(m_context.devices);
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    toolBar->addSeparator();
    toolBar->addWidget(chooser);
    toolBar->addSeparator();
    toolBar->addActions({
        enableWhen(menu->addAction(themedIcon("build"), tr("&Build"), Qt::CTRL | Qt::Key_B, &m_context.runs,
                                   &RunController::build),
                   canStart),
        enableWhen(menu->addAction(themedIcon("run", &Colors::good), tr("&Run"), Qt::Key_F5, &m_context.runs,
                                   &RunController::run),
                   canStart),
        enableWhen(
            menu->addAction(themedIcon("stop", &Colors::error), tr("&Stop"), Qt::SHIFT | Qt::Key_F5, this,
                            [this] { m_context.runs.isBusy() ? m_context.runs.stop() : m_context.debugger.end(); }),
            [this] { return m_context.runs.isBusy() || m_context.debugger.phase() != DebugController::Phase::Idle; }),
    });
    QAction* autoRun = menu->addAction(themedIcon("live"), tr("&Live"), Qt::CTRL | Qt::Key_F5, &m_context.runs,
                                       &RunController::setAutoRun);
    autoRun->setCheckable(true);
    connect(&m_context.runs, &RunController::autoRunChanged, autoRun, &QAction::setChecked);
    toolBar->addAction(enableWhen(autoRun, [this] { return m_context.document.isOpen(); }));
    autoRun->setIconVisibleInMenu(false); // it would hide the check mark
    autoRun->setStatusTip(tr("Builds and runs after each pause in typing"));
    m_panels->docks().panel<RunsPanel>("runs").addActionsTo(*menu, *toolBar);
    menu->addAction(findChild<VariantActions*>()->testing());
    addProfileActions(m_context, m_panels->editor(), *menu, *toolBar);
    m_panels->docks().panel<TunePanel>("tune").addActionsTo(*menu, *toolBar);
    menu->addSeparator();
    menu->addAction(tr("Choose &Device"), Qt::ALT | Qt::Key_D, chooser, &QComboBox::showPopup);
}

void MainWindow::followWelcome()
{
    const WelcomePage* welcome = &m_panels->welcome();
    connect(m_panels, &PanelLayout::welcomeToggled, findChild<FileNotices*>(), &FileNotices::setNoteHidden);
    connect(welcome, &WelcomePage::browsingRequested, m_files, &FileActions::chooseAndOpen);
    connect(welcome, &WelcomePage::recordingRequested, findChild<RecordingActions*>(), &RecordingActions::record);
    connect(welcome, &WelcomePage::fileRequested, m_files, &FileActions::open);
    connect(welcome, &WelcomePage::templateRequested, m_files, &FileActions::createKernel);
    connect(welcome, &WelcomePage::exampleRequested, m_files, &FileActions::openExample);
}

void MainWindow::announce(const QString& message)
{
    statusBar()->showMessage(message, 6000);
}

void MainWindow::updateTitle()
{
    const Document& document = m_context.document;
    const QString title =
        document.isOpen() ? fileNameOf(document.path()).replace("[*]", "[*][*]") + "[*] – Kiln" : "Kiln[*]";
    if (title != windowTitle())
        setWindowTitle(title);
    setWindowModified(document.isModified());
}

/// Before the window is shown, since each dock that appears in a visible one has it laid out anew.
void MainWindow::setVisible(bool isVisible)
{
    const bool starts = isVisible && isHidden();
    if (starts)
        m_panels->start();
    QMainWindow::setVisible(isVisible);
    if (starts)
        m_panels->raiseFloating();
}

bool MainWindow::focusNextPrevChild(bool isForward)
{
    return tabInReadingOrder(*this, isForward);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    const auto* timeline = findChild<TimelineSaver*>();
    if ((m_panels->buffers().saver().isSaving() || (timeline && timeline->isSaving()))
        && QMessageBox::question(this, tr("Still Saving"), tr("A file is still being saved. Quit and discard it?"),
                                 QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Cancel)
               != QMessageBox::Discard)
        return event->ignore();
    if (!m_files->confirmLeaving())
        return event->ignore();
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    m_panels->remember();
}

} // namespace kiln
