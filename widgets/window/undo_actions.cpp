#include "widgets/window/undo_actions.h"

#include "core/session/document.h"
#include "widgets/common/labels.h"
#include "widgets/editor/source_editor.h"

#include <QMenu>

namespace kiln {
namespace {

class History : public QObject
{
public:
    History(Document& document, QWidget& window)
        : QObject(&window)
        , m_stack(document.undoStack())
        , m_window(window)
    {
        const auto restart = [this] { m_atLastTyping = m_highest = m_stack.index(); };
        connect(&document, &Document::opened, this, restart);
        connect(&document.sources(), &SourceSet::edited, this, restart);
        connect(&m_stack, &QUndoStack::indexChanged, this, [this](int index) {
            m_atLastTyping = std::min(m_atLastTyping, index);
            m_highest = std::min(std::max(m_highest, index), m_stack.count());
        });
    }

    void undo() { editorFor(true) ? editorFor(true)->undo() : m_stack.undo(); }
    void redo() { editorFor(false) ? editorFor(false)->redo() : m_stack.redo(); }

    /// What would be undone or redone; empty if nothing.
    QString next(bool isUndo) const
    {
        if (const SourceEditor* editor = editorFor(isUndo))
            return (isUndo ? editor->isUndoAvailable() : editor->isRedoAvailable()) ? tr("Typing") : QString();
        return withoutMnemonics(isUndo ? m_stack.undoText() : m_stack.redoText());
    }

private:
    /// Null if the step is the workspace's.
    SourceEditor* editorFor(bool isUndo) const
    {
        const bool isWorkspaceNewer = isUndo ? m_stack.index() > m_atLastTyping : m_stack.index() < m_highest;
        return isWorkspaceNewer ? nullptr : qobject_cast<SourceEditor*>(m_window.focusWidget());
    }

    QUndoStack& m_stack;
    QWidget& m_window;
    int m_atLastTyping = 0; ///< the stack's index
    int m_highest = 0; ///< since then
};

} // namespace

void addUndoActions(Document& document, QWidget& window, QMenu& menu)
{
    auto* history = new History(document, window);
    QAction* undo = menu.addAction(QMenu::tr("&Undo"), QKeySequence::Undo, history, &History::undo);
    QAction* redo = menu.addAction(QMenu::tr("&Redo"), history, &History::redo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    QObject::connect(&menu, &QMenu::aboutToShow, history, [=] {
        undo->setText(QMenu::tr("&Undo %1").arg(history->next(true)));
        redo->setText(QMenu::tr("&Redo %1").arg(history->next(false)));
    });
}

} // namespace kiln
