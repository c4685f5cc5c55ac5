#include "widgets/editor/assist/editor_tool.h"

#include <QKeyEvent>

namespace kiln {

void EditorTool::setEditor(SourceEditor* editor)
{
    dismiss();
    if (SourceEditor* previous = this->editor()) {
        previous->disconnect(this);
        previous->removeEventFilter(this);
        previous->viewport()->removeEventFilter(this);
    }
    m_editor = editor;
    if (!editor)
        return;
    editor->installEventFilter(this);
    editor->viewport()->installEventFilter(this);
    connect(editor, &SourceEditor::SCN_CHARADDED, this,
            [this](int character) { typed(character < 0x80 ? static_cast<char>(character) : '\0'); });
    // Queued, since Scintilla sends this while it paints.
    const auto update = [this] {
        if (this->editor())
            follow();
    };
    connect(editor, &SourceEditor::SCN_UPDATEUI, this, update, Qt::QueuedConnection);
}

bool EditorTool::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != editor())
        return false;
    if (event->type() == QEvent::KeyPress)
        return takeKey(*static_cast<QKeyEvent*>(event));
    if (event->type() == QEvent::FocusOut)
        dismiss();
    return false;
}

} // namespace kiln
