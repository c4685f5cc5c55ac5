#include "widgets/help/shortcut_list.h"

#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"

#include <QApplication>
#include <QDialog>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QPointer>

namespace kiln {
namespace {

class ShortcutList : public QDialog
{
    Q_OBJECT

public:
    explicit ShortcutList(QMainWindow& window)
        : QDialog(&window)
    {
        setWindowTitle(tr("Commands and Shortcuts"));
        setAttribute(Qt::WA_DeleteOnClose);
        m_filter->setAccessibleName(tr("Search the commands"));
        m_filter->setPlaceholderText(tr("Search. Enter runs the selected command."));
        makeColumn(this, {m_filter, m_list}, styleMargins, styleSpacing);
        resize(QSize(620, 640).boundedTo(window.size()));

        for (const QAction* menu : window.menuBar()->actions())
            addCommands(*menu->menu(), menu->iconText(), {});
        connect(m_filter, &QLineEdit::textChanged, this, &ShortcutList::narrow);
        connect(m_filter, &QLineEdit::returnPressed, this, &ShortcutList::runCurrent);
        connect(m_list, &QTreeWidget::itemActivated, this, &ShortcutList::runCurrent);
        narrow({});
    }

protected:
    /// The keys move through the list while the focus stays in the search field.
    void keyPressEvent(QKeyEvent* event) override
    {
        if (m_filter->hasFocus()
            && QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}.contains(event->key())) {
            m_list->setFocus();
            QApplication::sendEvent(m_list, event);
            return m_filter->setFocus();
        }
        QDialog::keyPressEvent(event);
    }

private:
    void addCommands(const QMenu& menu, const QString& title, const QString& prefix)
    {
        for (QAction* action : menu.actions()) {
            if (const QMenu* inner = action->menu()) {
                addCommands(*inner, title, prefix + action->iconText() + " › ");
            } else if (!action->isSeparator() && action->isVisible()) {
                const QString keys =
                    QKeySequence::listToString(action->shortcuts().mid(0, 2), QKeySequence::NativeText);
                const QString name = QAction(action->text()).iconText(); // without its mnemonic
                addCells(m_list->invisibleRootItem(), {title, prefix + name, keys})->setDisabled(!action->isEnabled());
                m_actions.append(action);
            }
        }
    }

    void narrow(const QString& search)
    {
        QTreeWidgetItem* first = nullptr;
        for (int i = 0; i < m_list->topLevelItemCount(); ++i) {
            QTreeWidgetItem* row = m_list->topLevelItem(i);
            const QString text = row->text(0) + ' ' + row->text(1) + ' ' + row->text(2);
            row->setHidden(!std::ranges::all_of(
                search.split(' '), [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); }));
            const bool isExact = row->text(1).compare(search.trimmed(), Qt::CaseInsensitive) == 0;
            if ((!first || isExact) && !row->isHidden() && !row->isDisabled())
                first = row;
        }
        m_list->setCurrentItem(first);
    }

    void runCurrent()
    {
        QAction* action = m_actions.value(m_list->currentIndex().row());
        if (!action)
            return;
        accept();
        QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection);
    }

    QLineEdit* m_filter = new QLineEdit;
    QTreeWidget* m_list = makeColumnTree(tr("Commands"), {tr("Menu"), tr("Command"), tr("Keys")}, "lsl");
    QList<QPointer<QAction>> m_actions; ///< by row
};

} // namespace

void showShortcuts(QMainWindow& window)
{
    (new ShortcutList(window))->open();
}

} // namespace kiln

#include "shortcut_list.moc"
