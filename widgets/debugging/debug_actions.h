#pragma once

#include "core/model/debugging.h"
#include "widgets/common/controllers.h"

#include <QList>

#include <functional>

class QAction;
class QMenu;
class QToolBar;

namespace kiln {

class EditorPanel;

using DebugContext = Controllers<Document, DeviceList, InspectionController, RunController, ReplayController,
                                 CheckController, DebugController, Navigation>;

/// Begins at the panel's launch and turn: in its work-item, or else in the first that stops at a breakpoint given here.
using StartDebugging = std::function<void(const std::optional<Breakpoint>&)>;

/// Fills the Debug menu, and gives each editor its margin. Returns the actions for stepping.
QList<QAction*> addDebugActions(const DebugContext& context, EditorPanel& editors, const StartDebugging& start,
                                QMenu& menu, QToolBar& toolBar);

} // namespace kiln
