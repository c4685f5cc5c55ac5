#include "widgets/programs/program_actions.h"

#include "core/building/binaries.h"
#include "core/session/run_controller.h"
#include "core/sources/links.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"
#include "widgets/common/save_dialog.h"
#include "widgets/programs/programs_dialog.h"

#include <QInputDialog>
#include <QMenu>

namespace kiln {

ProgramActions::ProgramActions(const Context& context, QMenu& menu, QWidget* window)
    : QObject(window)
    , m_context(context)
    , m_window(window)
{
    Document& document = context.document;
    QAction* edit = menu.addAction(tr("&Edit Programs…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, this,
                                   [&document, window] { editPrograms(document, window); });
    menu.addSeparator();
    QAction* buildAll = menu.addAction(tr("Build for &All Devices"), Qt::CTRL | Qt::SHIFT | Qt::Key_B, this,
                                       &ProgramActions::buildForAllRequested);
    QAction* save =
        menu.addAction(tr("Save &Binary…"), Qt::CTRL | Qt::ALT | Qt::Key_B, this, &ProgramActions::chooseProgram);

    const auto update = [context, edit, buildAll, save] {
        const bool canBuild =
            context.document.isOpen() && !context.document.workspace().programs.empty() && !context.runs.isBusy();
        edit->setEnabled(context.document.isOpen());
        buildAll->setEnabled(canBuild && !context.devices.isScanning());
        save->setEnabled(canBuild && context.devices.current());
    };
    connect(&document, &Document::stateChanged, this, update);
    connect(&context.runs, &RunController::busyChanged, this, update);
    connect(&context.devices, &DeviceList::changed, this, update);
    update();
}

void ProgramActions::chooseProgram()
{
    const Workspace& workspace = m_context.document.workspace();
    QStringList names;
    for (const ProgramSpec& program : workspace.programs) {
        if (!isLibrary(workspace, program))
            names << qt(program.name);
    }
    if (names.size() < 2)
        return chooseFile(names.value(0));
    auto* dialog = new QInputDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Save Binary"));
    dialog->setLabelText(tr("The &program to save:"));
    dialog->setComboBoxItems(names);
    connect(dialog, &QInputDialog::textValueSelected, this, &ProgramActions::chooseFile, Qt::QueuedConnection);
    dialog->open();
}

void ProgramActions::chooseFile(const QString& program)
{
    const Document& document = m_context.document;
    const QString raw = tr("The driver's bytes alone, for host code (*.bin)");
    QFileDialog* dialog = makeSaveDialog(m_window, tr("Save Binary"), qt(document.path().parent_path().string()),
                                         {tr("Device binary, with a checksum (*.kbin)"), raw});
    dialog->selectFile((document.isBare() ? qt(document.path().stem().string()) : program) + ".kbin");
    askResultFile(dialog, m_context.document, this, [this, program, raw](const QString& path, const QString& filter) {
        saveBinary(program.toStdString(), path.toStdString(), filter == raw);
    });
}

void ProgramActions::saveBinary(const std::string& program, const std::string& path, bool isRaw)
{
    const Target* current = m_context.devices.current();
    if (!current)
        return emit failed(qt(m_context.devices.advice()));
    const auto work = [=, target = *current](const WorkContext& context) {
        const Report report = context.pipeline.perform(Goal::Build, context.job, &target, context.control);
        if (!report.outcome.ok())
            throw Error(report.outcome);
        kiln::saveBinary(report, program, path, isRaw ? BinaryFile::Raw : BinaryFile::Checked, context.control);
    };
    m_context.runs.startTask(this, work, [this, path](const Outcome& outcome) {
        if (outcome.ok())
            emit m_context.navigation.statusRequested(tr("Saved %1.").arg(qt(path)));
        else
            emit failed(tr("%1 was not saved. %2").arg(fileNameOf(path), qt(outcome.text())));
    });
}

} // namespace kiln
