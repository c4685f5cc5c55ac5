#pragma once

class QMenu;

namespace kiln {

class EditorPanel;

/// Adds the text editor's commands to the Edit and View menus.
void addEditorActions(EditorPanel& panel, QMenu& edit, QMenu& view);

} // namespace kiln
