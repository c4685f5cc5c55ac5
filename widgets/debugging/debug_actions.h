#pragma once

#include <QList>

#include <functional>

class QAction;
class QMenu;
class QToolBar;

namespace kiln {

class EditorPanel;
class Session;

/// Fills the Debug menu, and gives each editor its margin. `start` begins debugging. Returns the actions for stepping.
QList<QAction*> addDebugActions(Session& session, EditorPanel& editors, const std::function<void()>& start, QMenu& menu,
                                QToolBar& toolBar);

} // namespace kiln
