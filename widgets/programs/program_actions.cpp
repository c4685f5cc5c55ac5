#include "widgets/programs/program_actions.h"

#include "core/building/binaries.h"
#include "core/session/session.h"
#include "core/sources/links.h"
#include "widgets/common/labels.h"
#include "widgets/common/save_dialog.h"
#include "widgets/programs/programs_dialog.h"

#include <QInputDialog>
#include <QMenu>
#include <QStatusBar>

namespace kiln {
namespace {

void announce(const QWidget* window, const QString& text)
{
    if (auto* bar = window->findChild<QStatusBar*>())
        bar->showMessage(text, 4000);
}

} // namespace

ProgramActions::ProgramActions(Session& session, QMenu& menu, QWidget* window)
    : QObject(window)
    , m_session(session)
    , m_window(window)
{
    Document& document = session.document();
    QAction* edit = menu.addAction(tr("&Edit Programs…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, this,
                                   [&document, window] { editPrograms(document, window); });
    menu.addSeparator();
    QAction* buildAll = menu.addAction(tr("Build for &All Devices"), Qt::CTRL | Qt::SHIFT | Qt::Key_B, this,
                                       &ProgramActions::buildForAllRequested);
    QAction* save =
        menu.addAction(tr("Save &Binary…"), Qt::CTRL | Qt::ALT | Qt::Key_B, this, &ProgramActions::chooseProgram);

    const auto update = [&session, edit, buildAll, save] {
        const bool canBuild =
            session.document().isOpen() && !session.document().workspace().programs.empty() && !session.isBusy();
        edit->setEnabled(session.document().isOpen());
        buildAll->setEnabled(canBuild && !session.devices().isScanning());
        save->setEnabled(canBuild && session.devices().current());
    };
    connect(&document, &Document::stateChanged, this, update);
    connect(&session, &Session::busyChanged, this, update);
    connect(&session.devices(), &DeviceList::changed, this, update);
    update();
}

void ProgramActions::chooseProgram()
{
    const Workspace& workspace = m_session.document().workspace();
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
    const Document& document = m_session.document();
    const QString raw = tr("The driver's bytes alone, for host code (*.bin)");
    QFileDialog* dialog = makeSaveDialog(m_window, tr("Save Binary"), qt(document.path().parent_path().string()),
                                         {tr("Device binary, with a checksum (*.kbin)"), raw});
    dialog->selectFile((document.isBare() ? qt(document.path().stem().string()) : program) + ".kbin");
    askResultFile(dialog, m_session, this, [this, program, raw](const QString& path, const QString& filter) {
        saveBinary(program.toStdString(), path.toStdString(), filter == raw);
    });
}

void ProgramActions::saveBinary(const std::string& program, const std::string& path, bool isRaw)
{
    const Target* current = m_session.devices().current();
    if (!current)
        return emit failed(qt(m_session.devices().advice()));
    m_session.startTask([this, program, path, isRaw, target = *current,
                         job = m_session.document().snapshot()](Pipeline& pipeline, const Control& control) {
        const Report report = pipeline.perform(Goal::Build, job, &target, control);
        const auto save = [&] {
            kiln::saveBinary(report, program, path, isRaw ? BinaryFile::Raw : BinaryFile::Checked, control);
        };
        return [this, path, outcome = report.outcome.ok() ? attempt(save) : report.outcome] {
            if (outcome.ok())
                announce(m_window, tr("Saved %1.").arg(qt(path)));
            else
                emit failed(tr("%1 was not saved. %2").arg(fileNameOf(path), qt(outcome.text())));
        };
    });
}

} // namespace kiln
