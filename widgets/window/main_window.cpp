#include "widgets/window/main_window.h"

#include "core/session/live/session.h"
#include "widgets/buffers/buffer_panel.h"
#include "widgets/common/banner.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"
#include "widgets/devices/device_chooser.h"
#include "widgets/devices/devices_panel.h"
#include "widgets/editor/assist/code_assist.h"
#include "widgets/editor/build_log_panel.h"
#include "widgets/editor/editor_panel.h"
#include "widgets/editor/source_editor.h"
#include "widgets/launch/launch_panel.h"
#include "widgets/output/output_panel.h"
#include "widgets/programs/all_devices_panel.h"
#include "widgets/programs/compiler_panel.h"
#include "widgets/programs/program_actions.h"
#include "widgets/timeline/timeline_view.h"
#include "widgets/window/activity_bar.h"
#include "widgets/window/file_actions.h"
#include "widgets/workspace/workspace_panel.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QToolBar>

namespace kiln {

MainWindow::MainWindow(Session& session, QWidget* parent)
    : QMainWindow(parent)
    , m_session(session)
    , m_files(new FileActions(session.document(), this))
    , m_editor(new EditorPanel(session))
    , m_workspace(new WorkspacePanel(session))
    , m_compiler(new CompilerPanel(session))
    , m_allDevices(new AllDevicesPanel(session))
    , m_centre(new QSplitter(Qt::Vertical))
{
    setAcceptDrops(true);
    setStatusBar(new ActivityBar(session));
    createPanels();

    QToolBar* toolBar = addToolBar(tr("Toolbar"));
    toolBar->setObjectName("toolbar");
    toolBar->setMovable(false);
    toolBar->setIconSize({18, 18});
    toolBar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addFileMenu(toolBar);
    addEditMenu();
    new CodeAssist(session, *m_editor, *menuBar()->addMenu(tr("&Code")));
    addViewMenu();
    auto* programs = new ProgramActions(session, *m_allDevices, *menuBar()->addMenu(tr("&Program")), this);
    connect(programs, &ProgramActions::failed, m_files, &FileActions::failed);
    addRunMenu(toolBar);
    addHelpMenu();
    for (QAction* action : toolBar->actions())
        action->setToolTip(
            QString("%1 (%2)").arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));

    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray())) {
        resize(screen()->availableSize().boundedTo({1680, 1000}));
        if (height() == screen()->availableSize().height())
            setWindowState(Qt::WindowMaximized); // or its frame would push it off the screen
    }
    arrangePanels();
    restoreState(settings.value("window/docks").toByteArray());
    m_centre->restoreState(settings.value("window/centre").toByteArray());
    session.devices().choose(settings.value("device").toString().toStdString());

    connect(&session.document(), &Document::stateChanged, this, &MainWindow::updateTitle);
    updateTitle();
}

void MainWindow::open(const QString& path)
{
    m_files->open(path);
}

QDockWidget* MainWindow::addDock(const QString& name, const QString& title, QWidget* panel)
{
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setWidget(panel);
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    // Among tabs, a title bar would only repeat the tab.
    const auto fitTitle = [this, dock] {
        const bool isTab = !tabifiedDockWidgets(dock).isEmpty();
        if (QWidget* old = dock->titleBarWidget(); isTab != (old != nullptr)) {
            dock->setTitleBarWidget(isTab ? new QWidget : nullptr);
            delete old;
        }
    };
    connect(dock, &QDockWidget::visibilityChanged, this, fitTitle, Qt::QueuedConnection);
    return dock;
}

void MainWindow::createPanels()
{
    auto* banner = new Banner;
    connect(m_files, &FileActions::failed, banner, [banner](const QString& message) { banner->display(message); });
    connect(&m_session.document(), &Document::opened, banner, &QWidget::hide);
    auto* sources = new QSplitter;
    sources->addWidget(m_editor);
    sources->addWidget(m_compiler);
    sources->setChildrenCollapsible(false);
    sources->setSizes({5000, 5000});
    m_compiler->hide();
    m_centre->addWidget(sources);
    m_centre->addWidget(new BufferPanel(m_session));
    m_centre->setChildrenCollapsible(false);
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(banner);
    layout->addWidget(m_centre, 1);
    setCentralWidget(centre);

    auto* output = new OutputPanel(m_session);
    m_docks = {addDock("devices", tr("Devices"), new DevicesPanel(m_session.devices())),
               addDock("workspace", tr("Workspace"), m_workspace),
               addDock("launch", tr("Launch"), new LaunchPanel(m_session)),
               addDock("timeline", tr("Timeline"), new TimelineView(m_session)),
               addDock("buildLog", tr("Build log"), new BuildLogPanel(m_session)),
               addDock("output", tr("Output"), output),
               addDock("allDevices", tr("All devices"), m_allDevices)};
    setDockOptions(AllowTabbedDocks | AllowNestedDocks | GroupedDragging);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);

    connect(m_allDevices, &AllDevicesPanel::wanted, this, [this] {
        m_docks.allDevices->show();
        m_docks.allDevices->raise();
    });
    connect(output, &OutputPanel::hasOutputChanged, this,
            [this](bool hasOutput) { m_docks.output->setWindowTitle(hasOutput ? tr("Output ●") : tr("Output")); });
    connect(&m_session, &Session::finished, this, [this](Goal goal) {
        const Report* report = m_session.report();
        const std::size_t count = report ? report->diagnostics.size() : 0;
        m_docks.buildLog->setWindowTitle(count > 0 ? tr("Build log (%1)").arg(count) : tr("Build log"));
        if (report && (goal == Goal::Build || report->outcome.status == Status::BuildError)) {
            m_docks.buildLog->show();
            m_docks.buildLog->raise();
        } else if (count == 0 && !m_docks.buildLog->visibleRegion().isEmpty()) {
            m_docks.timeline->raise(); // the errors that brought the log up are gone
        }
    });
}

void MainWindow::arrangePanels()
{
    const auto [devices, workspace, launch, timeline, buildLog, output, allDevices] = m_docks;
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea); // the launch form is long
    addDockWidget(Qt::LeftDockWidgetArea, devices);
    addDockWidget(Qt::LeftDockWidgetArea, workspace);
    addDockWidget(Qt::RightDockWidgetArea, launch);
    addDockWidget(Qt::BottomDockWidgetArea, timeline);
    tabifyDockWidget(timeline, buildLog);
    tabifyDockWidget(buildLog, output);
    for (QDockWidget* dock : {devices, workspace, launch, timeline, buildLog, output})
        dock->show();
    tabifyDockWidget(output, allDevices);
    allDevices->hide();
    timeline->raise();
    resizeDocks({devices, launch}, {std::max(width() / 6, 270), std::max(width() / 5, 340)}, Qt::Horizontal);
    resizeDocks({devices, workspace, timeline}, {height() / 4, height() / 2, std::max(height() / 6, 140)},
                Qt::Vertical);
    m_centre->setSizes({6400, 3600});
}

QAction* MainWindow::enableWhen(QAction* action, const std::function<bool()>& condition)
{
    const auto update = [=] { action->setEnabled(condition()); };
    connect(&m_session.document(), &Document::stateChanged, action, update);
    connect(&m_session, &Session::busyChanged, action, update);
    update();
    return action;
}

void MainWindow::addFileMenu(QToolBar* toolBar)
{
    const Document& document = m_session.document();
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    menu->addAction(tr("&New Kernel…"), QKeySequence::New, m_files, &FileActions::createKernel);
    toolBar->addAction(
        menu->addAction(themedIcon("open"), tr("&Open…"), QKeySequence::Open, m_files, &FileActions::chooseAndOpen));
    toolBar->actions().back()->setIconText(tr("Open"));
    m_files->attachRecent(menu->addMenu(tr("Open &Recent")));
    m_files->attachExamples(menu->addMenu(tr("&Examples")));
    menu->addSeparator();
    toolBar->addAction(
        enableWhen(menu->addAction(themedIcon("save"), tr("&Save"), QKeySequence::Save, m_files, &FileActions::save),
                   [&] { return document.isModified(); }));
    enableWhen(menu->addAction(tr("Save Workspace &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, m_files,
                               &FileActions::saveWorkspaceAs),
               [&] { return document.isOpen(); });
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addEditMenu()
{
    // The text has its own history, and the focus decides which of the two is meant.
    const auto step = [this](bool isUndo) {
        QUndoStack& stack = m_session.document().undoStack();
        if (auto* editor = qobject_cast<SourceEditor*>(focusWidget()))
            isUndo ? editor->undo() : editor->redo();
        else
            isUndo ? stack.undo() : stack.redo();
    };
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    menu->addAction(tr("&Undo"), QKeySequence::Undo, this, [=] { step(true); });
    menu->addAction(tr("&Redo"), Qt::CTRL | Qt::SHIFT | Qt::Key_Z, this, [=] { step(false); });
    menu->addSeparator();
    enableWhen(menu->addAction(tr("Add &Param…"), m_workspace, &WorkspacePanel::addParam),
               [this] { return m_session.document().isOpen(); });
}

void MainWindow::addViewMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    int key = Qt::Key_1;
    for (QDockWidget* dock :
         {m_docks.devices, m_docks.workspace, m_docks.launch, m_docks.timeline, m_docks.buildLog, m_docks.output}) {
        menu->addAction(dock->windowTitle(), Qt::ALT | static_cast<Qt::Key>(key++), dock, [dock] {
            dock->show();
            dock->raise();
            const auto takesFocus = [](const QWidget* widget) {
                return widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus);
            };
            const auto widgets = dock->findChildren<QWidget*>();
            if (const auto first = std::ranges::find_if(widgets, takesFocus); first != widgets.end())
                (*first)->setFocus();
        });
    }
    menu->addAction(tr("Editor"), Qt::ALT | Qt::Key_0, this, [this] {
        if (SourceEditor* editor = m_editor->currentEditor())
            editor->setFocus();
    });
    menu->addSeparator();
    menu->addAction(tr("&Compiler Output"), Qt::ALT | Qt::Key_7, m_compiler, &QWidget::setVisible)->setCheckable(true);
    QAction* dark = menu->addAction(tr("&Dark Theme"), this, [](bool isDark) {
        applyTheme(isDark);
        QSettings().setValue("darkTheme", isDark);
    });
    dark->setCheckable(true);
    dark->setChecked(isDarkTheme());
    menu->addAction(tr("&Reset Layout"), this, &MainWindow::arrangePanels);
}

void MainWindow::addRunMenu(QToolBar* toolBar)
{
    const auto canStart = [this] { return m_session.document().isOpen() && !m_session.isBusy(); };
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
        enableWhen(menu->addAction(themedIcon("stop", &Colors::error), tr("&Stop"), Qt::SHIFT | Qt::Key_F5, &m_session,
                                   &Session::stop),
                   [this] { return m_session.isBusy(); }),
    });
    menu->addSeparator();
    menu->addAction(tr("Choose &Device"), Qt::ALT | Qt::Key_D, chooser, &QComboBox::showPopup);
    menu->addAction(tr("Rescan De&vices"), &m_session.devices(), &DeviceList::scan);
}

void MainWindow::addHelpMenu()
{
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Kiln"), this, [this] {
        QMessageBox::about(this, tr("About Kiln"),
                           tr("Kiln %1, a workbench for OpenCL kernels.\n\nFree software under the GNU General Public "
                              "License, version 3 or later.")
                               .arg(QApplication::applicationVersion()));
    });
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

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_files->confirmLeaving())
        return event->ignore();
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/docks", saveState());
    settings.setValue("window/centre", m_centre->saveState());
    settings.setValue("device", qt(m_session.devices().choice()));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    open(event->mimeData()->urls().value(0).toLocalFile());
}

} // namespace kiln
