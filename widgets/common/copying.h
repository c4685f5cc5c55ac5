#pragma once

#include <QList>
#include <QPoint>

class QAction;
class QMenu;
class QWidget;

namespace kiln {

/// Actions that copy the table that `widget` is in, if any, and that copy or save the view around it as a picture.
QList<QAction*> makeCopyActions(QWidget* widget, QObject* owner);

/// Shows a view's own actions, and then those.
void popUpWithCopying(const QList<QAction*>& own, QWidget* widget, QPoint position);

/// Adds the like for the focused view to a menu, and gives them as a context menu to every view that has none.
void offerCopying(QWidget& window, QMenu& menu);

} // namespace kiln
