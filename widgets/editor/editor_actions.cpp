#include "widgets/editor/editor_actions.h"

#include "widgets/editor/editor_panel.h"
#include "widgets/editor/find_bar.h"
#include "widgets/editor/source_editor.h"

#include <QApplication>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QValidator>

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
    QInputDialog dialog(&editor);
    dialog.setWindowTitle(tr("Go to Line"));
    dialog.setLabelText(tr("Line, from 1 to %1, or line:column").arg(editor.lines()));
    dialog.setTextValue(QString::number(line + 1));
    dialog.findChild<QLineEdit*>()->setValidator(
        new QRegularExpressionValidator(QRegularExpression(R"(\d{1,9}(:\d{0,9})?)"), &dialog));
    if (dialog.exec() == QDialog::Accepted && !dialog.textValue().isEmpty())
        editor.goTo(dialog.textValue().section(':', 0, 0).toInt(), dialog.textValue().section(':', 1).toInt());
}

/// Returns the find bar of the panel with the focus, if it has one, and otherwise the source editors'.
FindBar& findBarInUse(EditorPanel& panel)
{
    for (const QWidget* widget = QApplication::focusWidget(); widget; widget = widget->parentWidget()) {
        if (auto* bar = widget->findChild<FindBar*>({}, Qt::FindDirectChildrenOnly))
            return *bar;
    }
    return panel.findBar();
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
    const qsizetype firstOwn = edit.actions().size();
    forward(tr("Cu&t"), QKeySequence::Cut, "cut");
    forward(tr("&Copy"), QKeySequence::Copy, "copy");
    forward(tr("&Paste"), QKeySequence::Paste, "paste");
    forward(tr("Select &All"), QKeySequence::SelectAll, "selectAll");
    edit.addSeparator();
    add(edit, tr("&Find…"), {Qt::CTRL | Qt::Key_F}, [&panel](auto&) { findBarInUse(panel).open(false); });
    add(edit, tr("R&eplace…"), {Qt::CTRL | Qt::Key_H}, [&panel](auto&) { findBarInUse(panel).open(true); });
    add(edit, tr("Find &Next"), {Qt::Key_F3}, [&panel](auto&) { findBarInUse(panel).step(true); });
    add(edit, tr("Find Pre&vious"), {Qt::SHIFT | Qt::Key_F3}, [&panel](auto&) { findBarInUse(panel).step(false); });
    add(edit, tr("&Go to Line…"), {Qt::CTRL | Qt::Key_G}, askForLine);
    add(edit, tr("Toggle Co&mment"), {Qt::CTRL | Qt::Key_Slash}, &SourceEditor::toggleComment);
    const QList<QAction*> inContext = edit.actions().mid(firstOwn, 4) << edit.actions().back();
    QObject::connect(&panel, &EditorPanel::editorAdded, &edit, [inContext](SourceEditor* editor) {
        QObject::connect(editor, &SourceEditor::menuRequested, editor,
                         [inContext](QMenu* menu) { menu->addActions(inContext); });
    });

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
