#include "widgets/window/file_actions.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/session/document.h"
#include "core/sources/shipped.h"
#include "widgets/common/labels.h"
#include "widgets/common/recent_files.h"

#include <QDir>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace kiln {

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
        addRecentFile(qt(m_document.path().string()));
}

QString FileActions::folder() const
{
    return m_document.isOpen() ? qt(m_document.path().parent_path().string()) : QDir::currentPath();
}

void FileActions::chooseAndOpen()
{
    const QString path = QFileDialog::getOpenFileName(
        m_window, tr("Open"), folder(),
        tr("Kernels and workspaces (*.cl *.cu *.cuh *.opencl *.ll *.bc *.kiln);;Programs with kernels in strings (*.py "
           "*.cpp *.cc *.cxx *.c *.hpp *.h);;All files (*)"));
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

void FileActions::createKernel(const Sample& pattern)
{
    if (!confirmLeaving())
        return;
    const QString suffix = qt(extensionOf(pattern.file).substr(1));
    // Someone's own kernel does not belong in the copy of an example, which is there to be thrown away.
    const QDir place(folder().startsWith(qt(exampleCopies().string())) ? QDir::homePath() : folder());
    const QString path =
        chooseNewFile(tr("New %1").arg(qt(pattern.title)), place.filePath(qt(pattern.file.stem().string())),
                      tr("Kernels (*.%1)").arg(suffix), suffix);
    if (!path.isEmpty() && tryTo([&] { writeText(path.toStdString(), readText(pattern.file, limits::sourceBytes)); }))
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
        addRecentFile(qt(m_document.path().string()));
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
        for (const QString& path : recentFiles())
            menu->addAction(withoutMnemonics(path), this, [this, path] { open(path); });
        if (menu->isEmpty())
            menu->addAction(tr("None yet"))->setEnabled(false);
    });
}

void FileActions::attachTemplates(QMenu* menu)
{
    attempt([&] { // the welcome page says what is wrong with them
        for (const Sample& pattern : shippedTemplates())
            menu->addAction(qt(pattern.title) + "…", this, [this, pattern] { createKernel(pattern); });
        menu->actions().value(0, menu->menuAction())->setShortcut(QKeySequence::New);
    });
}

void FileActions::openExample(const Sample& example)
{
    std::string path;
    if (tryTo([&] { path = copyExample(example); }))
        open(qt(path));
}

} // namespace kiln
