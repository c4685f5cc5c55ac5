#include "widgets/editor/editor_actions.h"

#include "widgets/editor/editor_panel.h"
#include "widgets/editor/find_bar.h"
#include "widgets/editor/source_editor.h"

#include <QApplication>
#include <QInputDialog>
#include <QMenu>

namespace kiln {
namespace {

QString tr(const char* text)
{
    return EditorPanel::tr(text);
}

void askForLine(SourceEditor& editor)
{
    int line = 0;
    int column = 0;
    editor.getCursorPosition(&line, &column);
    bool accepted = false;
    line = QInputDialog::getInt(&editor, tr("Go to Line"), tr("Line, from 1 to %1:").arg(editor.lines()), line + 1, 1,
                                editor.lines(), 1, &accepted);
    if (accepted)
        editor.goTo(line, 1);
}

} // namespace

void addEditorActions(EditorPanel& panel, QMenu& edit, QMenu& view)
{
    const auto add = [&panel](QMenu& menu, const QString& title, const QList<QKeySequence>& keys,
                              const std::function<void(SourceEditor&)>& command) {
        QAction* action = menu.addAction(title, &panel, [&panel, command] { command(*panel.currentEditor()); });
        action->setShortcuts(keys);
        const auto enable = [&panel, action] { action->setEnabled(panel.currentEditor() != nullptr); };
        QObject::connect(&panel, &EditorPanel::currentEditorChanged, action, enable);
        enable();
    };
    // Text fields and the editor have slots of these names, and take the shortcuts themselves.
    const auto forward = [&edit](const QString& title, QKeySequence::StandardKey key, const char* slot) {
        edit.addAction(title, key, &edit,
                       [slot] {
                           QWidget* focus = QApplication::focusWidget();
                           if (focus && focus->metaObject()->indexOfSlot(QByteArray(slot).append("()")) >= 0)
                               QMetaObject::invokeMethod(focus, slot);
                       })
            ->setShortcutContext(Qt::WidgetShortcut);
    };
    forward(tr("Cu&t"), QKeySequence::Cut, "cut");
    forward(tr("&Copy"), QKeySequence::Copy, "copy");
    forward(tr("&Paste"), QKeySequence::Paste, "paste");
    forward(tr("Select &All"), QKeySequence::SelectAll, "selectAll");
    edit.addSeparator();
    FindBar& find = panel.findBar();
    add(edit, tr("&Find…"), {Qt::CTRL | Qt::Key_F}, [&find](auto&) { find.open(false); });
    add(edit, tr("R&eplace…"), {Qt::CTRL | Qt::Key_H}, [&find](auto&) { find.open(true); });
    add(edit, tr("Find &Next"), {Qt::Key_F3}, [&find](auto&) { find.step(true); });
    add(edit, tr("Find Pre&vious"), {Qt::SHIFT | Qt::Key_F3}, [&find](auto&) { find.step(false); });
    add(edit, tr("&Go to Line…"), {Qt::CTRL | Qt::Key_G}, askForLine);
    add(edit, tr("Toggle Co&mment"), {Qt::CTRL | Qt::Key_Slash}, &SourceEditor::toggleComment);

    add(view, tr("&Next Source"), {Qt::CTRL | Qt::Key_PageDown}, [&panel](auto&) { panel.cycle(1); });
    add(view, tr("&Previous Source"), {Qt::CTRL | Qt::Key_PageUp}, [&panel](auto&) { panel.cycle(-1); });
    add(view, tr("C&lose Source"), {Qt::CTRL | Qt::Key_W},
        [&panel](SourceEditor& editor) { panel.closeTab(std::string(editor.path())); });
    view.addSeparator();
    add(view, tr("&Fold or Unfold Block"), {Qt::CTRL | Qt::Key_BracketLeft}, &SourceEditor::toggleFold);
    add(view, tr("Fold or Unfold &All"), {Qt::CTRL | Qt::Key_BracketRight},
        [](SourceEditor& editor) { editor.foldAll(); });
    add(view, tr("Zoom &In"), {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
        [](SourceEditor& editor) { editor.zoomIn(); });
    add(view, tr("Zoom &Out"), {Qt::CTRL | Qt::Key_Minus}, [](SourceEditor& editor) { editor.zoomOut(); });
    add(view, tr("Actual Si&ze"), {Qt::CTRL | Qt::Key_0}, [](SourceEditor& editor) { editor.zoomTo(0); });
}

} // namespace kiln
