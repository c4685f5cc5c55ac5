#include "widgets/recording/recording_window.h"

#include "core/os/child_process.h"
#include "core/session/device_list.h"
#include "widgets/common/banner.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/recording/launch_list.h"
#include "widgets/recording/record_dialog.h"
#include "widgets/recording/recording_pages.h"
#include "widgets/timeline/timeline_view.h"

#include <QCloseEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>

namespace kiln {

RecordingWindow::RecordingWindow(const Context& context, QWidget& mainWindow)
    : m_context(context)
    , m_mainWindow(mainWindow)
    , m_banner(new Banner)
    , m_timeline(
          new TimelineView(context.document, tr("The application's OpenCL calls and commands appear here as it runs.")))
    , m_pages(new RecordingPages)
    , m_status(new ElidedLabel)
{
    auto* centre = new QWidget;
    makeColumn(centre, {m_banner, {makeSplitter({m_timeline, m_pages}, {4000, 6000}, Qt::Vertical), 1}});
    setCentralWidget(centre);
    m_status->setContentsMargins(6, 0, 6, 0);
    statusBar()->addWidget(m_status, 1);
    resize(screen()->availableSize().boundedTo({1100, 640}));
    addCommands();
    linkSelections();

    const RecordingController* recordings = &context.recordings;
    connect(recordings, &RecordingController::began, this, [this] {
        m_banner->hide();
        m_pages->clearOutput();
        present();
    });
    connect(recordings, &RecordingController::changed, this, &RecordingWindow::refresh);
    connect(recordings, &RecordingController::printed, m_pages, &RecordingPages::appendOutput);
    connect(recordings, &RecordingController::failed, this, [this](const QString& message) {
        m_banner->display(message);
        m_status->setText(m_context.recordings.recording() ? m_status->text() : QString());
        present();
    });
    connect(&context.document, &Document::stateChanged, this, &RecordingWindow::updateCommands);
    connect(m_timeline->enlargeAction(), &QAction::toggled, m_pages, &QWidget::setHidden);
    refresh();
}

void RecordingWindow::addCommands()
{
    RecordingController& recordings = m_context.recordings;
    QMenu* menu = menuBar()->addMenu(tr("&Recording"));
    menuBar()->addMenu(m_timeline->menu());
    QToolBar* bar = addToolBar(tr("Toolbar"));
    bar->setMovable(false);
    bar->setIconSize({18, 18});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setContextMenuPolicy(Qt::PreventContextMenu);
    const auto add = [&](const QIcon& icon, const QString& title, const QKeySequence& keys,
                         const std::function<void()>& work) {
        QAction* action = menu->addAction(icon, title, keys, this, work);
        showKeysInToolTip(action);
        bar->addAction(action);
        return action;
    };
    add(themedIcon("record", &Colors::error), tr("&Record…"), Qt::ALT | Qt::SHIFT | Qt::Key_R,
        [this] { askToRecord(); });
    m_again = add(themedIcon("run", &Colors::good), tr("Record &Again"), Qt::Key_F5, [this, &recordings] {
        if (confirmApplication())
            recordings.record(*recordings.application());
    });
    m_stop = add(themedIcon("stop", &Colors::error), tr("&Stop"), Qt::SHIFT | Qt::Key_F5,
                 [&recordings] { recordings.stop(); });
    m_capture =
        add(themedIcon("pin"), tr("&Capture Next Launch"), Qt::Key_F12, [&recordings] { recordings.captureNext(1); });
    menu->addAction(tr("Capture Next &20 Launches"), Qt::SHIFT | Qt::Key_F12, this,
                    [&recordings] { recordings.captureNext(20); });
    bar->addSeparator();
    m_open = add(themedIcon("open"), {}, Qt::CTRL | Qt::Key_Return, [this] { openSelection(); });
    m_edited =
        add(themedIcon("edit"), tr("Run with &Edits"), Qt::ALT | Qt::SHIFT | Qt::Key_W, [this] { recordEdited(); });
    menu->addSeparator();
    menu->addAction(tr("Open a Recordin&g…"), QKeySequence::Open, this, &RecordingWindow::askToOpen);
    menu->addAction(tr("C&lose"), QKeySequence::Close, this, &QWidget::close);
}

void RecordingWindow::linkSelections()
{
    LaunchList& list = m_pages->launches();
    TimelineState& state = m_timeline->state();
    // While a recording grows, the timeline may still show an earlier reading, whose positions differ.
    const auto shownRecording = [this, &state]() -> const Recording* {
        const RecordingController& recordings = m_context.recordings;
        return state.index() && &state.index()->run() == recordings.timeline().get() ? recordings.recording().get()
                                                                                     : nullptr;
    };
    connect(&state, &TimelineState::selected, this, [=, this, &list, &state] {
        const EventLabel* label = state.index()->labelOf(state.index()->eventOf(*state.selection()));
        if (const Recording* recording = shownRecording(); recording && label && label->kind == EventKind::Kernel) {
            const std::uint64_t index = recording->amounts.at(state.selection()->position);
            const QSignalBlocker quiet(&list);
            list.select({index, index});
            m_pages->setCurrentWidget(&list);
            updateCommands();
        }
    });
    connect(&list, &LaunchList::selectionChanged, this, [=, this, &list, &state] {
        updateCommands();
        const Recording* recording = shownRecording();
        const RecordedLaunch* launch =
            recording && list.selection() ? recording->launchAt(list.selection()->first) : nullptr;
        if (const Event* event = launch ? recording->eventOf(*launch) : nullptr) {
            const QSignalBlocker quiet(&state);
            state.select(state.index()->pickOf(launch->event));
            if (const TimeSpan span = TimeSpan::between(event->started, event->ended); !span.overlaps(state.view()))
                state.setView(state.view().moved(span.start - state.view().at(0.3)));
        }
        emit state.changed();
    });
    connect(&list, &LaunchList::activated, this, &RecordingWindow::openSelection);
}

void RecordingWindow::present()
{
    show();
    raise();
    activateWindow();
}

void RecordingWindow::askToRecord()
{
    if (const auto application = askApplication(m_context.devices.setup().hosts, nullptr, dialogParent()))
        m_context.recordings.record(*application);
}

void RecordingWindow::askToOpen()
{
    const std::shared_ptr<const Recording>& shown = m_context.recordings.recording();
    const QString folder = QFileDialog::getExistingDirectory(
        dialogParent(), tr("Open a Recording's Folder"), shown ? qt(shown->folder.parent_path().native()) : QString());
    if (!folder.isEmpty())
        m_context.recordings.open(folder.toStdString());
}

bool RecordingWindow::confirmApplication()
{
    RecordingController& recordings = m_context.recordings;
    if (recordings.application())
        return true;
    const std::shared_ptr<const Recording> opened = recordings.recording();
    if (const auto application = askApplication(m_context.devices.setup().hosts, opened.get(), dialogParent()))
        recordings.setApplication(*application);
    return recordings.application().has_value();
}

void RecordingWindow::openSelection()
{
    const std::optional<LaunchList::Range> range = m_pages->launches().selection();
    RecordingController& recordings = m_context.recordings;
    if (!range)
        return;
    if (!recordings.areCaptured(range->first, range->second) && recordings.isRunning())
        return m_banner->display(
            tr("That was not captured, and capturing it needs a new run. Stop the application first, or "
               "capture its next launch."));
    if (recordings.areCaptured(range->first, range->second) || confirmApplication())
        recordings.openLaunches(range->first, range->second);
}

void RecordingWindow::recordEdited()
{
    if (!m_context.recordings.editedKernels().empty() && confirmApplication())
        m_context.recordings.recordEdited();
}

void RecordingWindow::refresh()
{
    const RecordingController& recordings = m_context.recordings;
    const std::shared_ptr<const Recording>& recording = recordings.recording();
    const bool hasCalls = recording && !recordings.timeline()->result.host.empty();
    m_timeline->setRun(hasCalls ? recordings.timeline() : nullptr);
    m_pages->display(recording, recordings.changes());
    const bool isNamed = recording && !recording->command.empty();
    setWindowTitle(isNamed ? tr("Recording of %1 – Kiln").arg(fileNameOf(recording->command.front()))
                           : tr("Recording – Kiln"));

    QStringList status;
    if (recordings.isRunning()) {
        status << tr("Recording…");
    } else if (recording && recording->exitStatus) {
        const os::ExitStatus end = os::fromShellCode(*recording->exitStatus);
        status << (!end.signal.empty() ? tr("The application ended by a signal: %1.").arg(qt(end.signal))
                   : end.code != 0     ? tr("The application ended with status %1.").arg(end.code)
                                       : tr("The application has ended."));
    }
    if (recording)
        status << qt(recording->summary());
    m_status->setText(status.join(' '));
    m_status->setStatusTip(recording ? qt(recording->folder.native()) : QString());
    updateCommands();
}

void RecordingWindow::updateCommands()
{
    const RecordingController& recordings = m_context.recordings;
    const std::optional<LaunchList::Range> range = m_pages->launches().selection();
    m_again->setEnabled(!recordings.isRunning() && (recordings.application() || recordings.recording()));
    m_stop->setEnabled(recordings.isRunning());
    m_capture->setEnabled(recordings.isRunning());
    m_edited->setEnabled(!recordings.isRunning() && !recordings.editedKernels().empty());
    m_edited->setStatusTip(
        tr("Runs the application with the open workspace's kernels in place of its own, and compares"));
    m_open->setEnabled(range.has_value());
    const bool needsRun = range && !recordings.areCaptured(range->first, range->second);
    m_open->setText(needsRun                                 ? tr("Capture and &Open")
                    : range && range->first != range->second ? tr("&Open Launches")
                                                             : tr("&Open Launch"));
    m_open->setStatusTip(needsRun
                             ? tr("Runs the application again to capture the selection, and opens it as a workspace")
                             : tr("Opens the selection as a workspace, with the application's data"));
    showKeysInToolTip(m_open);
}

void RecordingWindow::closeEvent(QCloseEvent* event)
{
    if (m_context.recordings.isRunning()
        && QMessageBox::question(this, tr("Still Recording"), tr("The application is still running. Stop it?"),
                                 QMessageBox::Yes | QMessageBox::Cancel)
               != QMessageBox::Yes)
        return event->ignore();
    m_context.recordings.stop();
}

} // namespace kiln
