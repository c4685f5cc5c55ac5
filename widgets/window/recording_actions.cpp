#include "widgets/window/recording_actions.h"

#include "core/model/text.h"
#include "core/session/inspection_controller.h"
#include "core/session/recording_controller.h"
#include "widgets/common/navigation.h"
#include "widgets/common/style/theme.h"
#include "widgets/window/file_actions.h"

#include <QMenu>

namespace kiln {

RecordingActions::RecordingActions(const Context& context, FileActions& files, QMenu& menu, QWidget* window)
    : QObject(window)
    , m_context(context)
    , m_window(window)
{
    const auto keys = [](Qt::Key key) { return QKeySequence(Qt::ALT | Qt::SHIFT | key); };
    menu.addAction(themedIcon("record", &Colors::error), tr("Recor&d an Application…"), keys(Qt::Key_R), this,
                   &RecordingActions::record);
    menu.addAction(tr("Open a Recordin&g…"), keys(Qt::Key_G), this, [this] { recordingWindow().askToOpen(); });
    QAction* show =
        menu.addAction(tr("Sho&w the Recording"), keys(Qt::Key_V), this, [this] { recordingWindow().present(); });
    QAction* edited = menu.addAction(tr("Run the A&pplication with Edits"), keys(Qt::Key_W), this,
                                     [this] { recordingWindow().recordEdited(); });
    const auto update = [=, &recordings = context.recordings] {
        show->setEnabled(recordings.recording() || recordings.isRunning());
        edited->setEnabled(!recordings.isRunning() && !recordings.editedKernels().empty());
    };
    connect(&context.recordings, &RecordingController::changed, this, update);
    connect(&context.document, &Document::stateChanged, this, update);
    update();
    connect(&context.recordings, &RecordingController::workspaceMade, this,
            [this, &files](const QString& path, const QStringList& warnings) {
                m_window->raise();
                m_window->activateWindow();
                files.open(path);
                connect(&m_context.inspection, &InspectionController::inspected, this,
                        &RecordingActions::showLaunchedKernel, Qt::SingleShotConnection);
                if (!warnings.isEmpty())
                    emit files.failed(warnings.join('\n'));
            });
}

// An application's source may hold many kernels.
void RecordingActions::showLaunchedKernel()
{
    const std::vector<LaunchEntry> launches = launchesOf(m_context.document.workspace());
    const ProgramInfo* program =
        launches.empty() ? nullptr : findNamed(m_context.inspection.programs(), launches.front().launch->program);
    if (const KernelInfo* kernel = program ? findNamed(program->kernels, launches.front().launch->kernel) : nullptr)
        emit m_context.navigation.sourceRequested(std::string(kernel->file), kernel->line, 1);
}

void RecordingActions::open(const QString& folder)
{
    recordingWindow();
    m_context.recordings.open(folder.toStdString());
}

// It has no parent, or it would always cover the main window.
RecordingWindow& RecordingActions::recordingWindow()
{
    if (!m_recordingWindow) {
        m_recordingWindow = std::make_unique<RecordingWindow>(m_context, *m_window);
        m_recordingWindow->setAttribute(Qt::WA_QuitOnClose, false);
    }
    return *m_recordingWindow;
}

} // namespace kiln
