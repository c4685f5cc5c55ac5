#pragma once

#include <QTreeWidget>

namespace kiln {

/// A tree with headings. `alignments` has an l or an r for each column, and an s for one that takes the spare width.
QTreeWidget* makeColumnTree(const QString& accessibleName, const QStringList& headings, std::string_view alignments);
/// Lets a column's texts take as many lines as they need.
void wrapColumn(QTreeWidget& tree, int column);
/// Aligns the cells as their headings are, and gives each its text as a tool tip.
QTreeWidgetItem* addCells(QTreeWidgetItem* parent, const QStringList& cells);
/// Does the same for a row that is in a tree.
void setCells(QTreeWidgetItem* row, const QStringList& cells);

QAction* makeAction(QObject* owner, const QString& title, const QKeySequence& keys, const std::function<void()>& work);
/// Makes an action's tool tip its name and its shortcut.
void showKeysInToolTip(QAction* action);
/// Makes a button with the action's icon and text.
QWidget* makeActionButton(QAction* action);

/// A row above a body.
QWidget* makeHeaded(QLayout* head, QWidget* body);
/// Fills a tabbed dock's panel in a way that does not enlarge the other tabs.
void fillPanel(QWidget* panel, QWidget* content);
/// Visible, and not in a dock behind a tab, which Qt moves out of the window.
bool isInView(const QWidget* widget);

} // namespace kiln
