#include "widgets/window/main_window.h"

#include "core/session/debug_session.h"
#include "core/session/session.h"
#include "widgets/buffers/buffer_panel.h"
#include "widgets/common/labels.h"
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
#include "widgets/programs/all_devices_panel.h"
#include "widgets/programs/program_actions.h"
#include "widgets/programs/programs_dialog.h"
#include "widgets/programs/translation_panel.h"
#include "widgets/runs/runs_panel.h"
#include "widgets/settings/preferences.h"
#include "widgets/settings/settings_dialog.h"
#include "widgets/timeline/timeline_panel.h"
#include "widgets/tuning/tune_panel.h"
#include "widgets/welcome/welcome_page.h"
#include "widgets/window/activity_bar.h"
#include "widgets/window/exchange_actions.h"
#include "widgets/window/file_actions.h"
#include "widgets/window/file_drops.h"
#include "widgets/window/file_notices.h"
#include "widgets/window/panel_layout.h"
#include "widgets/window/tab_order.h"
#include "widgets/window/typed_paths.h"
#include "widgets/window/undo_actions.h"
#include "widgets/workspace/workspace_panel.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QToolBar>

namespace kiln {

MainWindow::MainWindow(Session& session, QWidget* parent)
    : QMainWindow(parent)
    , m_session(session)
    , m_files(new FileActions(session.document(), this))
    , m_panels(new PanelLayout(session, *this, {new FileNotices(session.document(), *m_files)}))
{
    new FileDrops(session, *m_files, *this);
    new TypedPaths(this);
    setStatusBar(new ActivityBar(session));
    statusBar()->addPermanentWidget(makeCaretLabel(m_panels->editor()));

    QToolBar* toolBar = addToolBar(tr("Toolbar"));
    toolBar->setObjectName("toolbar");
    toolBar->setMovable(false);
    toolBar->setIconSize({18, 18});
    toolBar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addFileMenu(toolBar);
    addViewMenu(addEditMenu());
    new CodeAssist(session, m_panels->editor(), *menuBar()->addMenu(tr("&Code")));
    auto* programs = new ProgramActions(session, *menuBar()->addMenu(tr("&Program")), this);
    connect(programs, &ProgramActions::buildForAllRequested, this, [this] { m_panels->allDevices().build(); });
    connect(m_panels, &PanelLayout::definesRequested, this, [this] { editPrograms(m_session.document(), this); });
    connect(programs, &ProgramActions::failed, m_files, &FileActions::failed);
    m_panels->workspace().edits().fillMenu(*menuBar()->addMenu(tr("&Workspace")));
    findChild<StepActions*>()->fillMenu(*menuBar()->addMenu(tr("&Steps")));
    connect(&m_panels->workspace().edits(), &WorkspaceActions::failed, m_files, &FileActions::failed);
    addRunMenu(toolBar);
    m_panels->setDebuggerActions(addDebugActions(
        session, m_panels->editor(), [this] { m_panels->debugger().start(); }, *menuBar()->addMenu(tr("Debu&g")),
        *toolBar));
    findChild<DevicesPanel*>()->fillMenu(*menuBar()->addMenu(tr("Dev&ices")));
    menuBar()->addMenu(m_panels->buffers().menu());
    menuBar()->addMenu(m_panels->timeline().menu());
    addHelpActions(*this, *menuBar()->addMenu(tr("&Help")));
    followWelcome();
    for (QAction* action : toolBar->actions())
        action->setToolTip(
            QString("%1 (%2)").arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));

    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray())) {
        resize(screen()->availableSize().boundedTo({1680, 1000}));
        if (height() == screen()->availableSize().height())
            setWindowState(Qt::WindowMaximized); // or its frame would push it off the screen
    }
    Preferences::load().applyTo(session);
    session.devices().choose(settings.value("device").toString().toStdString());
    connect(&session.devices(), &DeviceList::currentChanged, this,
            [&session] { QSettings().setValue("device", qt(session.devices().choice())); });

    connect(&session.document(), &Document::stateChanged, this, &MainWindow::updateTitle);
    updateTitle();
}

void MainWindow::open(const QString& path)
{
    m_files->open(path);
}

void MainWindow::showWith(const QString& path)
{
    m_panels->showPanels();
    show();
    open(path);
    if (!m_session.document().isOpen())
        m_panels->showWelcome();
}

QAction* MainWindow::enableWhen(QAction* action, const std::function<bool()>& condition)
{
    const auto update = [=] { action->setEnabled(condition()); };
    connect(&m_session.document(), &Document::stateChanged, action, update);
    connect(&m_session, &Session::busyChanged, action, update);
    connect(&m_session.debugger(), &DebugSession::changed, action, update);
    update();
    return action;
}

void MainWindow::addFileMenu(QToolBar* toolBar)
{
    const Document& document = m_session.document();
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    m_files->attachTemplates(menu->addMenu(tr("&New")));
    enableWhen(menu->addAction(tr("New &Header or Source…"), Qt::CTRL | Qt::ALT | Qt::Key_N, this,
                               [this] {
                                   if (const std::string path = m_files->createSource(); !path.empty())
                                       emit m_session.sourceRequested(path, 0, 0);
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
    connect(new ExchangeActions(m_session, *m_files, *menu, this), &ExchangeActions::done, this,
            [this](const QString& message, bool hasWarnings) {
                hasWarnings ? emit m_files->failed(message) : announce(message);
            });
    menu->addAction(m_panels->translation().saveAction());
    connect(&m_panels->translation(), &TranslationPanel::succeeded, this, &MainWindow::announce);
    menu->addSeparator();
    menu->addAction(tr("Se&ttings…"), Qt::CTRL | Qt::Key_Comma, this, [this] { editSettings(m_session, this); });
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

QMenu& MainWindow::addEditMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    addUndoActions(m_session.document(), *this, *menu);
    menu->addSeparator();
    return *menu;
}

void MainWindow::addViewMenu(QMenu& edit)
{
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    m_panels->addActions(*menu);
    menu->addSeparator();
    addEditorActions(m_panels->editor(), edit, *menu);
}

void MainWindow::addRunMenu(QToolBar* toolBar)
{
    const auto canStart = [this] { return m_session.document().isOpen(); };
    auto* chooser = new DeviceChooser(m_session.devices());
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    toolBar->addSeparator();
    toolBar->addWidget(chooser);
    toolBar->addSeparator();
    toolBar->addActions({
        enableWhen(
            menu->addAction(themedIcon("build"), tr("&Build"), Qt::CTRL | Qt::Key_B, &m_session, &Session::build),
            canStart),
        enableWhen(menu->addAction(themedIcon("run", &Colors::good), tr("&Run"), Qt::Key_F5, &m_session, &Session::run),
                   canStart),
        enableWhen(menu->addAction(themedIcon("stop", &Colors::error), tr("&Stop"), Qt::SHIFT | Qt::Key_F5, this,
                                   [this] { m_session.isBusy() ? m_session.stop() : m_session.debugger().end(); }),
                   [this] { return m_session.isBusy() || m_session.debugger().phase() != DebugSession::Phase::Idle; }),
    });
    QAction* live =
        menu->addAction(themedIcon("live"), tr("&Live"), Qt::CTRL | Qt::Key_F5, &m_session, &Session::setLive);
    live->setCheckable(true);
    connect(&m_session, &Session::liveChanged, live, &QAction::setChecked);
    toolBar->addAction(enableWhen(live, [this] { return m_session.document().isOpen(); }));
    live->setIconVisibleInMenu(false); // it would hide the check mark
    live->setStatusTip(tr("Builds and runs after each pause in typing"));
    m_panels->runs().addActionsTo(*menu, *toolBar);
    m_panels->tune().addActionsTo(*menu, *toolBar);
    connect(&m_panels->runs(), &RunsPanel::succeeded, this, &MainWindow::announce);
    connect(&m_panels->tune(), &TunePanel::succeeded, this, &MainWindow::announce);
    menu->addSeparator();
    menu->addAction(tr("Choose &Device"), Qt::ALT | Qt::Key_D, chooser, &QComboBox::showPopup);
}

void MainWindow::followWelcome()
{
    const WelcomePage* welcome = &m_panels->welcome();
    connect(m_panels, &PanelLayout::welcomeToggled, findChild<FileNotices*>(), &FileNotices::setNoteHidden);
    connect(welcome, &WelcomePage::browsingRequested, m_files, &FileActions::chooseAndOpen);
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
    const Document& document = m_session.document();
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
    if (!m_files->confirmLeaving())
        return event->ignore();
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    m_panels->remember();
}

} // namespace kiln
