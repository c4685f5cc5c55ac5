#include "widgets/window/file_actions.h"

#include "core/model/error.h"
#include "core/session/live/document.h"
#include "widgets/common/labels.h"

#include <QDir>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QStandardPaths>

namespace kiln {
namespace {

constexpr qsizetype mostRecent = 10;
constexpr const char* recentKey = "recentFiles";
constexpr const char* newKernel = R"(kernel void scale(global const float *in, global float *out, float factor, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = factor * in[i];
}
)";

} // namespace

FileActions::FileActions(Document& document, QWidget* window)
    : QObject(window)
    , m_document(document)
    , m_window(window)
{
}

bool FileActions::tryTo(const std::function<void()>& work)
{
    const Outcome outcome = attempt(work);
    if (outcome.ok())
        emit succeeded();
    else
        emit failed(qt(outcome.text()));
    return outcome.ok();
}

void FileActions::open(const QString& path)
{
    if (confirmLeaving())
        load(path);
}

void FileActions::load(const QString& path)
{
    if (tryTo([&] { m_document.open(path.toStdString()); }))
        remember();
}

void FileActions::remember()
{
    QSettings settings;
    QStringList recent = settings.value(recentKey).toStringList();
    recent.prepend(qt(m_document.path().string()));
    recent.removeDuplicates();
    settings.setValue(recentKey, recent.mid(0, mostRecent));
}

QString FileActions::folder() const
{
    return m_document.isOpen() ? qt(m_document.path().parent_path().string()) : QDir::currentPath();
}

void FileActions::chooseAndOpen()
{
    const QString path = QFileDialog::getOpenFileName(
        m_window, tr("Open"), folder(), tr("Kernels and workspaces (*.cl *.cu *.ll *.bc *.kiln);;All files (*)"));
    if (!path.isEmpty())
        open(path);
}

QString FileActions::chooseNewFile(const QString& title, const QString& suggestion, const QString& filter,
                                   const QString& suffix)
{
    QFileDialog dialog(m_window, title, folder(), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(suggestion + "." + suffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

void FileActions::createKernel()
{
    if (!confirmLeaving())
        return;
    const QString path = chooseNewFile(tr("New Kernel"), "kernel", tr("Kernels (*.cl)"), "cl");
    if (!path.isEmpty() && tryTo([&] { writeText(path.toStdString(), {newKernel}); }))
        load(path);
}

std::string FileActions::createSource()
{
    const std::string path =
        chooseNewFile(tr("New Header or Source"), "common", tr("Headers and sources (*.h *.cl *.clh *.cu *.cuh)"), "h")
            .toStdString();
    return !path.empty() && tryTo([&] { writeText(path, {}); }) ? path : "";
}

bool FileActions::save()
{
    // A bare file's launch has no file of its own yet.
    return tryTo([&] { m_document.save(); }) && (!m_document.isWorkspaceModified() || saveWorkspaceAs());
}

bool FileActions::saveWorkspaceAs()
{
    const std::string path = chooseNewFile(tr("Save the Launch as a Workspace"), qt(m_document.path().stem().string()),
                                           tr("Workspaces (*.kiln)"), "kiln")
                                 .toStdString();
    const auto saveAll = [&] {
        if (!isWorkspaceFile(path))
            refuse("{} was not written: a workspace's name ends in .kiln.", path);
        m_document.saveWorkspaceAs(path);
        remember();
        m_document.save();
    };
    return !path.empty() && tryTo(saveAll);
}

bool FileActions::confirmLeaving()
{
    if (!m_document.isModified())
        return true;
    QStringList names;
    for (const std::string& path : m_document.sources().modifiedPaths())
        names << fileNameOf(path);
    if (m_document.isWorkspaceModified())
        names << (m_document.isBare() ? tr("the launch") : fileNameOf(m_document.path()));
    QMessageBox box(QMessageBox::Question, tr("Unsaved Changes"), tr("Save the changes to %1?").arg(names.join(", ")),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileActions::attachRecent(QMenu* menu)
{
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        for (const QString& path : QSettings().value(recentKey).toStringList())
            menu->addAction(withoutMnemonics(path), this, [this, path] { open(path); });
        if (menu->isEmpty())
            menu->addAction(tr("None yet"))->setEnabled(false);
    });
}

void FileActions::attachExamples(QMenu* menu)
{
    for (const QString& folder : QDir(":/examples").entryList()) {
        const QFileInfoList workspaces = QDir(":/examples/" + folder).entryInfoList({"*.kiln"});
        QMenu* list = workspaces.size() > 1 ? menu->addMenu(folder) : menu;
        for (const QFileInfo& workspace : workspaces)
            list->addAction(workspace.baseName(), this,
                            [this, folder, name = workspace.baseName()] { openExample(folder, name); });
    }
}

/// Opens the user's own copy, which is made once and keeps their edits.
void FileActions::openExample(const QString& folder, const QString& name)
{
    const QDir copy(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/kiln/examples/" + folder);
    const auto copyMissing = [&] {
        copy.mkpath(".");
        for (const QFileInfo& entry : QDir(":/examples/" + folder).entryInfoList()) {
            QFile file(entry.filePath());
            if (!copy.exists(entry.fileName()) && file.open(QIODevice::ReadOnly))
                writeText(copy.filePath(entry.fileName()).toStdString(), {file.readAll().toStdString()});
        }
    };
    if (tryTo(copyMissing))
        open(copy.filePath(name + ".kiln"));
}

} // namespace kiln
