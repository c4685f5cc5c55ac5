#pragma once

#include "core/model/stepping.h"

#include <QTreeWidget>

namespace kiln {

/// A tree with headings. `alignments` has an l or an r for each column, and an s for one that takes the spare width.
QTreeWidget* makeColumnTree(const QString& accessibleName, const QStringList& headings, std::string_view alignments);
/// Lets a column's texts take as many lines as they need.
void wrapColumn(QTreeWidget& tree, int column);
/// Aligns the cells as their headings are, and gives each its text as a tool tip.
QTreeWidgetItem* addCells(QTreeWidgetItem* parent, const QStringList& cells);

/// A row above a body.
QWidget* makeHeaded(QLayout* head, QWidget* body);
/// For a dock among tabs, which must not make the others large.
void fillPanel(QWidget* panel, QWidget* content);

QTreeWidget* makeCountsTree();
/// A row for each kernel, with its instructions under it.
void showCounts(QTreeWidget& tree, const std::vector<KernelCounts>& counts);

} // namespace kiln
