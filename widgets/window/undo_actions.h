#pragma once

class QMenu;
class QWidget;

namespace kiln {

class Document;

/// Adds Undo and Redo. Each source has a history of its own beside the workspace's: in the editor they act on the text,
/// unless the workspace was edited since; anywhere else they act on the workspace.
void addUndoActions(Document& document, QWidget& window, QMenu& menu);

} // namespace kiln
