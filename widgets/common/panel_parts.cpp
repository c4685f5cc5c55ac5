#include "widgets/common/panel_parts.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/trees.h"

#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QToolButton>

namespace kiln {
namespace {

/// A tree asks for a row's height without telling how wide its cells are.
class WrappedCellDelegate : public QStyledItemDelegate
{
public:
    WrappedCellDelegate(QTreeWidget& tree)
        : QStyledItemDelegate(&tree)
        , m_tree(tree)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        constexpr int padding = 18;
        const int width = std::max(m_tree.columnWidth(index.column()) - padding, 100);
        return option.fontMetrics.boundingRect(0, 0, width, 0, Qt::TextWordWrap, index.data().toString()).size()
             + QSize(0, 3);
    }

private:
    QTreeWidget& m_tree;
};

} // namespace

void wrapColumn(QTreeWidget& tree, int column)
{
    tree.setUniformRowHeights(false);
    tree.setWordWrap(true);
    tree.setItemDelegateForColumn(column, new WrappedCellDelegate(tree));
    QObject::connect(tree.header(), &QHeaderView::sectionResized, &tree, &QTreeWidget::doItemsLayout,
                     Qt::QueuedConnection);
}

QTreeWidget* makeColumnTree(const QString& accessibleName, const QStringList& headings, std::string_view alignments)
{
    QTreeWidget* tree = makeNameValueTree(accessibleName);
    tree->setHeaderLabels(headings);
    tree->setHeaderHidden(false);
    tree->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    tree->header()->setStretchLastSection(false);
    for (int column = 0; column < headings.size(); ++column) {
        const char kind = alignments.at(column);
        tree->header()->setSectionResizeMode(column,
                                             kind == 's' ? QHeaderView::Stretch : QHeaderView::ResizeToContents);
        tree->headerItem()->setTextAlignment(column, (kind == 'r' ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }
    return tree;
}

QTreeWidgetItem* addCells(QTreeWidgetItem* parent, const QStringList& cells)
{
    auto* row = new QTreeWidgetItem(parent);
    setCells(row, cells);
    return row;
}

void setCells(QTreeWidgetItem* row, const QStringList& cells)
{
    for (int column = 0; column < cells.size(); ++column) {
        row->setText(column, cells[column]);
        row->setToolTip(column, toolTipOf(cells[column]));
        row->setData(column, Qt::TextAlignmentRole,
                     row->treeWidget()->headerItem()->data(column, Qt::TextAlignmentRole));
    }
}

QAction* makeAction(QObject* owner, const QString& title, const QKeySequence& keys, const std::function<void()>& work)
{
    auto* action = new QAction(title, owner);
    action->setShortcut(keys);
    QObject::connect(action, &QAction::triggered, owner, work);
    return action;
}

void showKeysInToolTip(QAction* action)
{
    action->setToolTip(
        QString("%1 (%2)").arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
}

QWidget* makeActionButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QWidget* makeHeaded(QLayout* head, QWidget* body)
{
    auto* whole = new QWidget;
    makeColumn(whole, {head, {body, 1}});
    return whole;
}

void fillPanel(QWidget* panel, QWidget* content)
{
    content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    content->setMinimumSize(200, 40);
    makeColumn(panel, {content});
}

bool isInView(const QWidget* widget)
{
    return widget->isVisible() && widget->mapTo(widget->window(), widget->rect().bottomRight()).x() >= 0;
}

} // namespace kiln
