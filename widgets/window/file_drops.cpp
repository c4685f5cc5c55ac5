#include "widgets/window/file_drops.h"

#include "widgets/common/forms/data_files.h"
#include "widgets/launch/launch_form.h"
#include "widgets/window/file_actions.h"

#include <QApplication>
#include <QDialog>
#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>

namespace kiln {
namespace {

QStringList localFiles(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

bool isDocument(const QString& path)
{
    static const QStringList sources{"cl", "ocl", "opencl", "clc", "clcpp", "clh", "c", "h"};
    return isWorkspaceFile(path.toStdString()) || sources.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
}

LaunchForm* formAround(QObject* object)
{
    while (object && !qobject_cast<LaunchForm*>(object))
        object = object->parent();
    return static_cast<LaunchForm*>(object);
}

} // namespace

FileDrops::FileDrops(const Context& context, FileActions& files, QWidget& window)
    : QObject(&window)
    , m_context(context)
    , m_files(files)
{
    window.setAcceptDrops(true);
    qApp->installEventFilter(this);
}

bool FileDrops::isInWindow(const QObject* receiver) const
{
    while (receiver && receiver != parent() && !qobject_cast<const QDialog*>(receiver))
        receiver = receiver->parent();
    return receiver == parent();
}

bool FileDrops::eventFilter(QObject* receiver, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::DragLeave)
        markRow(nullptr, {});
    if ((type != QEvent::DragEnter && type != QEvent::DragMove && type != QEvent::Drop) || !receiver->isWidgetType()
        || !isInWindow(receiver))
        return false;
    auto* drop = static_cast<QDropEvent*>(event);
    const QStringList paths = localFiles(*drop->mimeData());
    if (paths.isEmpty())
        return false;
    LaunchForm* form = std::ranges::any_of(paths, isDocument) ? nullptr : formAround(receiver);
    const auto position =
        form ? form->bufferArgumentAt(static_cast<QWidget*>(receiver)->mapTo(form, drop->position().toPoint()))
             : std::nullopt;
    markRow(type == QEvent::Drop ? nullptr : form, position);
    drop->setDropAction(Qt::CopyAction); // after a move, the file manager would delete the file
    drop->accept();
    // Later, since opening may ask about unsaved work, and the other program waits until the drop is answered.
    if (type == QEvent::Drop)
        QMetaObject::invokeMethod(
            this, [=, this] { take(paths, position); }, Qt::QueuedConnection);
    return true;
}

void FileDrops::markRow(LaunchForm* form, std::optional<std::size_t> position)
{
    if (m_marked && m_marked != form)
        m_marked->markDropTarget({});
    m_marked = form;
    if (form)
        form->markDropTarget(position);
}

void FileDrops::take(const QStringList& paths, std::optional<std::size_t> position)
{
    if (const auto document = std::ranges::find_if(paths, isDocument); document != paths.end())
        m_files.open(*document);
    else
        m_files.tryTo([&] { addDataFiles(m_context, paths, position); });
}

} // namespace kiln
