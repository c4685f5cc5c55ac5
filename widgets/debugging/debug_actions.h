#pragma once

#include "widgets/common/controllers.h"

#include <QList>

#include <functional>

class QAction;
class QMenu;
class QToolBar;

namespace kiln {

class EditorPanel;

using DebugContext = Controllers<Document, DeviceList, InspectionController, CheckController, DebugController>;

/// Fills the Debug menu, and gives each editor its margin. `start` begins debugging. Returns the actions for stepping.
QList<QAction*> addDebugActions(const DebugContext& context, EditorPanel& editors, const std::function<void()>& start,
                                QMenu& menu, QToolBar& toolBar);

} // namespace kiln
