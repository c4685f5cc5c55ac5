#include "widgets/window/typed_paths.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QListView>

namespace kiln {

TypedPaths::TypedPaths(QObject* parent)
    : QObject(parent)
{
    qApp->installEventFilter(this);
}

bool TypedPaths::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::Show || !qobject_cast<QFileDialog*>(watched))
        return false;
    const auto* name = watched->findChild<QLineEdit*>("fileNameEdit");
    const auto* files = watched->findChild<QListView*>("listView");
    if (name && files) // a desktop's own dialog has neither
        connect(name, &QLineEdit::textEdited, files, &QListView::clearSelection, Qt::UniqueConnection);
    return false;
}

} // namespace kiln
