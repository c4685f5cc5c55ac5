#pragma once

#include <QTreeWidget>

namespace kiln {

/// A compact tree of names and values, with no header.
QTreeWidget* makeNameValueTree(const QString& accessibleName);

/// Adds a row whose texts are also its tool tips, since narrow docks cut them short.
QTreeWidgetItem* addRow(QTreeWidgetItem* parent, const QString& name, const QString& value = {});

/// Adds a row that spans both columns.
QTreeWidgetItem* addHeading(QTreeWidgetItem* parent, const QString& title);

/// Gives a column a width, unless the user has dragged it since the last call.
void fitColumn(QTreeWidget* tree, int column, int width);

void setBold(QTreeWidgetItem* item, bool bold);

} // namespace kiln
