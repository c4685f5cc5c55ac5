#pragma once

class QWidget;

namespace kiln {

class EditorPanel;

/// Tells the caret's line and column and the file's line ends, for the status bar.
QWidget* makeCaretLabel(EditorPanel& panel);

} // namespace kiln
