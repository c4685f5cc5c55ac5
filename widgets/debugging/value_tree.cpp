#include "widgets/debugging/value_tree.h"

#include "widgets/common/labels.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"

#include <QHeaderView>
#include <QScrollBar>

namespace kiln {

ValueTree::ValueTree(const QString& accessibleName)
{
    setAccessibleName(accessibleName);
    setColumnCount(3);
    setHeaderHidden(true);
    setIndentation(12);
    setUniformRowHeights(true);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(1, QHeaderView::Stretch);
    header()->setStretchLastSection(false);
    const auto pathOf = [](const QTreeWidgetItem* row) { return row->data(0, Qt::UserRole).toString(); };
    connect(this, &QTreeWidget::itemExpanded, this,
            [=, this](QTreeWidgetItem* row) { m_unfolded.insert(pathOf(row)); });
    connect(this, &QTreeWidget::itemCollapsed, this,
            [=, this](QTreeWidgetItem* row) { m_unfolded.remove(pathOf(row)); });
}

void ValueTree::add(QTreeWidgetItem* parent, const DebugValue& value, const QString& outer)
{
    const QString path = outer + "/" + qt(value.name);
    const QString text = m_now[path] = qt(value.text);
    QTreeWidgetItem* row = addCells(parent, {qt(value.name), text, qt(value.type)});
    row->setData(0, Qt::UserRole, path);
    row->setForeground(2, colors().muted);
    if (value.isError || m_before.value(path, text) != text)
        row->setForeground(1, value.isError ? colors().muted : colors().warning);
    for (const DebugValue& part : value.parts)
        add(row, part, path);
    row->setExpanded(m_unfolded.contains(path));
}

void ValueTree::display(const std::vector<DebugValue>& values, std::uint64_t stop)
{
    if (std::exchange(m_stop, stop) != stop)
        m_before = std::exchange(m_now, {});
    const int row = currentIndex().parent().isValid() ? -1 : currentIndex().row();
    const int scrolled = verticalScrollBar()->value();
    clear();
    for (const DebugValue& value : values)
        add(invisibleRootItem(), value, {});
    setCurrentItem(topLevelItem(std::min(row, topLevelItemCount() - 1)));
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled);
}

} // namespace kiln
