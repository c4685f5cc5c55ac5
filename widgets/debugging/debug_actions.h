#pragma once

class QMenu;
class QToolBar;

namespace kiln {

class DebuggerPanel;
class EditorPanel;
class Session;

/// Fills the Debug menu, and gives each editor its margin.
void addDebugActions(Session& session, EditorPanel& editors, DebuggerPanel& panel, QMenu& menu, QToolBar& toolBar);

} // namespace kiln
