#include "widgets/timeline/summary_table.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"
#include "widgets/timeline/row_painter.h"
#include "widgets/timeline/split_bar.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace kiln {
namespace {

enum Column { Name, Count, Total, Share, Median, Spread, Shortest, Longest, Chart };

QString nameOf(const EventTotal& total)
{
    const QString title = qt(titleOf(total.kind, total.name));
    if (!total.isStep)
        return SummaryTable::tr("%1 (Kiln's own)").arg(title);
    return total.program.empty() ? title : QString("%1 (%2)").arg(title, qt(total.program));
}

class TotalItem : public QTreeWidgetItem
{
public:
    TotalItem(EventTotal total, std::int64_t largest)
        : m_total(std::move(total))
        , m_largest(largest)
    {
    }

    const EventTotal& total() const { return m_total; }
    double length() const { return m_largest > 0 ? value(Total) / static_cast<double>(m_largest) : 0; }

    QVariant data(int column, int role) const override
    {
        switch (role) {
        case Qt::DisplayRole: return shown(column);
        case Qt::ToolTipRole: return column == Name ? toolTipOf(shown(Name)) : QVariant();
        case Qt::ForegroundRole: return m_total.isStep ? QVariant() : colors().muted;
        case Qt::TextAlignmentRole:
            return (Qt::AlignVCenter | (column == Name ? Qt::AlignLeft : Qt::AlignRight)).toInt();
        default: return {};
        }
    }

    bool operator<(const QTreeWidgetItem& item) const override
    {
        const auto& other = static_cast<const TotalItem&>(item);
        if (m_total.isStep != other.m_total.isStep)
            return m_total.isStep == (treeWidget()->header()->sortIndicatorOrder() == Qt::AscendingOrder);
        const int column = treeWidget()->sortColumn();
        return column == Name ? shown(Name).compare(other.shown(Name), Qt::CaseInsensitive) < 0
                              : value(column) < other.value(column);
    }

private:
    double value(int column) const
    {
        switch (column) {
        case Count: return static_cast<double>(m_total.count);
        case Median: return m_total.median;
        case Spread: return m_total.spread;
        case Shortest: return static_cast<double>(m_total.shortest);
        case Longest: return static_cast<double>(m_total.longest);
        default: return static_cast<double>(m_total.total);
        }
    }

    QString shown(int column) const
    {
        switch (column) {
        case Name: return nameOf(m_total);
        case Count: return qt(formatCount(m_total.count));
        case Share: return m_total.isStep ? formatShare(m_total.share) : "–";
        case Chart: return {};
        default: return column == Spread && m_total.count < 2 ? "–" : qt(formatDuration(value(column)));
        }
    }

    EventTotal m_total;
    std::int64_t m_largest;
};

class ChartDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        const auto& item = *static_cast<TotalItem*>(static_cast<QTreeWidget*>(parent())->topLevelItem(index.row()));
        QRect bar = option.rect.adjusted(8, 3, -8, -3);
        bar.setWidth(std::max(qRound(bar.width() * item.length()), 1));
        painter->fillRect(bar, tinted(colorOf(hueOf(item.total().kind)), item.total().isStep ? 1 : 0.45));
    }
};

} // namespace

SummaryTable::SummaryTable(TimelineState& state, QWidget* parent)
    : QTreeWidget(parent)
    , m_state(state)
{
    setAccessibleName(tr("Summary"));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setHeaderLabels({tr("Name"), tr("Count"), tr("Total"), tr("Share"), tr("Median"), tr("Spread"), tr("Shortest"),
                     tr("Longest"), tr("Cumulative time")});
    headerItem()->setToolTip(Share, tr("Of the total of all steps"));
    headerItem()->setToolTip(Spread, tr("From the first quartile to the third"));
    for (int column = Count; column < Chart; ++column)
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    setItemDelegateForColumn(Chart, new ChartDelegate(this));
    setSortingEnabled(true);
    sortByColumn(Total, Qt::DescendingOrder);

    const auto pick = [this](bool isActivated) {
        return [this, isActivated](QTreeWidgetItem* item) {
            emit picked(static_cast<TotalItem*>(item)->total().slowest, isActivated);
        };
    };
    connect(this, &QTreeWidget::itemClicked, this, pick(false));
    connect(this, &QTreeWidget::itemActivated, this, pick(true));
    connect(&state, &TimelineState::contentChanged, this, &SummaryTable::refresh);
}

void SummaryTable::refresh()
{
    m_isStale = m_isStale || m_state.isReady();
    if (m_isStale && isVisible())
        fill();
}

void SummaryTable::showEvent(QShowEvent* event)
{
    QTreeWidget::showEvent(event);
    if (m_isStale)
        fill();
}

void SummaryTable::fill()
{
    m_isStale = false;
    const QString current = currentItem() ? currentItem()->text(Name) : QString();
    clear();
    if (!m_state.index())
        return;
    std::vector<EventTotal> totals = m_state.index()->summary().totals;
    std::erase_if(totals, [&](const EventTotal& total) {
        return !matchesFilter(titleOf(total.kind, total.name), m_state.filter());
    });
    const std::int64_t largest = totals.empty() ? 0 : std::ranges::max_element(totals, {}, &EventTotal::total)->total;
    QList<QTreeWidgetItem*> items;
    for (EventTotal& total : totals)
        items << new TotalItem(std::move(total), largest);
    addTopLevelItems(items);
    for (QTreeWidgetItem* item : std::as_const(items)) {
        if (item->text(Name) == current)
            setCurrentItem(item);
    }
    const int digit = fontMetrics().horizontalAdvance('0');
    setColumnWidth(Name, std::clamp(sizeHintForColumn(Name) + 2 * digit, 14 * digit, 32 * digit));
    for (int column = Count; column < Chart; ++column)
        setColumnWidth(column, std::max(sizeHintForColumn(column) + 2 * digit, header()->sectionSizeHint(column)));
}

} // namespace kiln
