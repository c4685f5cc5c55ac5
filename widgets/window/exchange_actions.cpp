#include "widgets/window/exchange_actions.h"

#include "core/formats/importing/capture_folder.h"
#include "core/formats/outputs/outputs.h"
#include "core/session/run_controller.h"
#include "core/tools/importing/import.h"
#include "widgets/common/labels.h"
#include "widgets/window/file_actions.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QMessageBox>

namespace kiln {
namespace {

QString withWarnings(QString message, const ExchangeResult& made)
{
    for (const std::string& warning : made.warnings)
        message += "\n" + qt(warning);
    return message;
}

/// Asks for one of a Replay folder's launches, if it has several. Empty if the user cancels.
QString chooseCapture(const QString& folder, QWidget* window)
{
    std::vector<std::filesystem::path> captures;
    attempt([&] { captures = capturesIn(folder.toStdString()); }); // The import says why a folder cannot be read.
    if (captures.size() < 2)
        return folder;
    QStringList names;
    for (const std::filesystem::path& capture : captures)
        names << fileNameOf(capture);
    QInputDialog dialog(window);
    dialog.setWindowTitle(QObject::tr("Choose a Launch"));
    dialog.setLabelText(QObject::tr("The folder has %1 launches:").arg(names.size()));
    dialog.setOption(QInputDialog::UseListViewForComboBoxItems);
    dialog.setComboBoxItems(names);
    return dialog.exec() == QDialog::Accepted ? qt(captures.at(names.indexOf(dialog.textValue())).native()) : QString();
}

} // namespace

ExchangeActions::ExchangeActions(const Context& context, FileActions& files, QMenu& menu, QWidget* window)
    : QObject(window)
    , m_context(context)
    , m_files(files)
    , m_window(window)
{
    const auto keys = [](Qt::Key key) { return QKeySequence(Qt::ALT | Qt::SHIFT | key); };
    QMenu* in = menu.addMenu(tr("&Import"));
    in->addAction(tr("&Captured Launch…"), keys(Qt::Key_L), this, [this] { askImport(true); });
    in->addAction(tr("&Oclgrind or T1 File…"), keys(Qt::Key_O), this, [this] { askImport(false); });
    QMenu* out = menu.addMenu(tr("E&xport"));
    out->addAction(tr("&C++ Host Program…"), keys(Qt::Key_C), this, [this] { askExport(ExportKind::Cpp); });
    out->addAction(tr("&Python Host Program…"), keys(Qt::Key_P), this, [this] { askExport(ExportKind::Python); });
    out->addAction(tr("&Bundle…"), keys(Qt::Key_B), this, [this] { askExport(ExportKind::Bundle); });
    const auto update = [out, context] {
        for (QAction* action : out->actions())
            action->setEnabled(context.document.isOpen());
    };
    connect(&context.document, &Document::stateChanged, this, update);
    update();
}

bool ExchangeActions::confirm(const QString& title, const QString& question)
{
    QMessageBox box(QMessageBox::Question, title, question, QMessageBox::Yes | QMessageBox::Cancel, m_window);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Cancel);
    return box.exec() == QMessageBox::Yes;
}

bool ExchangeActions::conclude(const Outcome& outcome, OutsideFiles outside, bool replaces, const Retry& again)
{
    if (outside.areUnconfirmed()) {
        if (outside.confirm(m_window))
            again(replaces, outside);
    } else if (const std::size_t advice = outcome.message.find(forcingAdvice); advice != std::string::npos) {
        if (confirm(tr("Replace Files"), qt(outcome.message.substr(0, advice)) + tr("Replace it, and any others?")))
            again(true, outside);
    } else if (!outcome.ok() && outcome.status != Status::Stopped) {
        emit m_files.failed(qt(outcome.text()));
    }
    return outcome.ok();
}

void ExchangeActions::askImport(bool isFolder)
{
    QString from = isFolder ? QFileDialog::getExistingDirectory(
                       m_window, tr("Import a Replay Folder of the Intercept Layer"), m_files.folder())
                            : QFileDialog::getOpenFileName(m_window, tr("Import"), m_files.folder(),
                                                           tr("Oclgrind and T1 files (*.sim *.json);;All files (*)"));
    if (isFolder && !from.isEmpty())
        from = chooseCapture(from, m_window);
    const QString workspace =
        from.isEmpty() ? QString()
                       : m_files.chooseNewFile(tr("Save the Import as a Workspace"), QFileInfo(from).completeBaseName(),
                                               tr("Workspaces (*.kiln)"), "kiln");
    if (!workspace.isEmpty())
        startImport(from.toStdString(), workspace.toStdString(), false);
}

void ExchangeActions::startImport(const std::string& from, const std::string& workspace, bool replaces,
                                  const OutsideFiles& known)
{
    const auto outside = std::make_shared<OutsideFiles>(known);
    const auto work = [=](const WorkContext& context) {
        context.control.announce("Importing");
        return importWorkspace(from, workspace, replaces, outside->consent(), context.control);
    };
    m_context.runs.startTask(this, work, [=, this](const ExchangeResult& made, const Outcome& outcome) {
        if (!conclude(outcome, *outside, replaces,
                      std::bind_front(&ExchangeActions::startImport, this, from, workspace)))
            return;
        m_files.open(qt(workspace));
        emit done(withWarnings(tr("Imported as %1.").arg(fileNameOf(workspace)), made), !made.warnings.empty());
    });
}

void ExchangeActions::askExport(ExportKind kind)
{
    const std::string name = m_context.document.path().stem();
    const QString folder =
        QFileDialog::getExistingDirectory(m_window, tr("Choose or Make the Folder to Export Into"), m_files.folder());
    if (!folder.isEmpty())
        startExport({kind, name, folder.toStdString()});
}

void ExchangeActions::startExport(const ExportRequest& request, const OutsideFiles& known)
{
    const Target* current = m_context.devices.current();
    if (!current && request.kind != ExportKind::Bundle)
        return emit m_files.failed(qt(m_context.devices.advice()));
    const auto outside = std::make_shared<OutsideFiles>(known);
    const auto work = [=, target = current ? std::optional(*current) : std::nullopt](const WorkContext& context) {
        context.control.announce("Exporting");
        ExportRequest asking = request;
        asking.allowsOutside = outside->consent();
        return exportWorkspace(asking, context.pipeline, context.job, target ? &*target : nullptr, context.control);
    };
    m_context.runs.startTask(this, work, [=, this](const ExchangeResult& made, const Outcome& outcome) {
        const auto again = [&](bool replaces, const OutsideFiles& allowed) {
            startExport({request.kind, request.name, request.folder, replaces}, allowed);
        };
        if (conclude(outcome, *outside, request.replaces, again))
            emit done(withWarnings(tr("Exported to %1.").arg(qt(request.folder.string())), made),
                      !made.warnings.empty());
    });
}

} // namespace kiln
