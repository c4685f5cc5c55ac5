#include "widgets/editor/caret_label.h"

#include "widgets/common/labels.h"
#include "widgets/editor/editor_panel.h"
#include "widgets/editor/source_editor.h"

namespace kiln {

QWidget* makeCaretLabel(EditorPanel& panel)
{
    auto* label = new QLabel;
    setTone(label, Tone::Muted);
    label->setContentsMargins(8, 0, 6, 0);
    const auto update = [&panel, label] {
        const SourceEditor* editor = panel.currentEditor();
        if (!editor)
            return label->clear();
        int line = 0;
        int column = 0;
        editor->getCursorPosition(&line, &column);
        label->setText(EditorPanel::tr("Line %1, column %2 · %3")
                           .arg(line + 1)
                           .arg(column + 1)
                           .arg(qt(editor->lineEnd()).replace('\r', "CR").replace('\n', "LF")));
    };
    QObject::connect(&panel, &EditorPanel::currentEditorChanged, label, update);
    QObject::connect(&panel, &EditorPanel::editorAdded, label, [=](SourceEditor* editor) {
        QObject::connect(editor, &SourceEditor::cursorPositionChanged, label, update);
    });
    return label;
}

} // namespace kiln
