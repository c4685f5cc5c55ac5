#include "widgets/common/trees.h"

#include "widgets/common/labels.h"

#include <QHeaderView>

namespace kiln {

QTreeWidget* makeNameValueTree(const QString& accessibleName)
{
    auto* tree = new QTreeWidget;
    tree->setAccessibleName(accessibleName);
    tree->setColumnCount(2);
    tree->setHeaderHidden(true);
    tree->setIndentation(12);
    tree->setUniformRowHeights(true);
    tree->setEditTriggers(QAbstractItemView::NoEditTriggers);
    tree->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return tree;
}

QTreeWidgetItem* addRow(QTreeWidgetItem* parent, const QString& name, const QString& value)
{
    auto* item = new QTreeWidgetItem(parent, {name, value});
    item->setToolTip(0, toolTipOf(name));
    item->setToolTip(1, toolTipOf(value));
    return item;
}

QTreeWidgetItem* addHeading(QTreeWidgetItem* parent, const QString& title)
{
    QTreeWidgetItem* item = addRow(parent, title);
    item->setFirstColumnSpanned(true);
    return item;
}

void fitColumn(QTreeWidget* tree, int column, int width)
{
    const int fitted = tree->headerItem()->data(column, Qt::UserRole).toInt();
    const bool stretches = column == tree->columnCount() - 1;
    if (fitted != 0 && fitted != tree->columnWidth(column) && !stretches)
        return;
    tree->setColumnWidth(column, width);
    tree->headerItem()->setData(column, Qt::UserRole, tree->columnWidth(column));
}

void setBold(QTreeWidgetItem* item, bool bold)
{
    QFont font = item->font(0);
    font.setBold(bold);
    item->setFont(0, font);
}

} // namespace kiln
