#include "widgets/timeline/summary_table.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/trees.h"
#include "widgets/timeline/row_painter.h"
#include "widgets/timeline/split_bar.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace kiln {
namespace {

enum SummaryColumn {
    SummaryName,
    SummaryCount,
    SummaryTotal,
    SummaryShare,
    SummaryMedian,
    SummarySpread,
    SummaryShortest,
    SummaryLongest,
    SummaryChart
};

QString totalName(const EventTotal& total)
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
    double length() const { return m_largest > 0 ? value(SummaryTotal) / static_cast<double>(m_largest) : 0; }

    QVariant data(int column, int role) const override
    {
        switch (role) {
        case Qt::DisplayRole: return shown(column);
        case Qt::ToolTipRole: return column == SummaryName ? toolTipOf(shown(SummaryName)) : QVariant();
        case Qt::ForegroundRole: return m_total.isStep ? QVariant() : colors().muted;
        case Qt::TextAlignmentRole:
            return (Qt::AlignVCenter | (column == SummaryName ? Qt::AlignLeft : Qt::AlignRight)).toInt();
        default: return {};
        }
    }

    bool operator<(const QTreeWidgetItem& item) const override
    {
        const auto& other = static_cast<const TotalItem&>(item);
        if (m_total.isStep != other.m_total.isStep)
            return m_total.isStep == (treeWidget()->header()->sortIndicatorOrder() == Qt::AscendingOrder);
        const int column = treeWidget()->sortColumn();
        return column == SummaryName ? shown(SummaryName).compare(other.shown(SummaryName), Qt::CaseInsensitive) < 0
                                     : value(column) < other.value(column);
    }

private:
    double value(int column) const
    {
        switch (column) {
        case SummaryCount: return static_cast<double>(m_total.count);
        case SummaryMedian: return m_total.median;
        case SummarySpread: return m_total.spread;
        case SummaryShortest: return static_cast<double>(m_total.shortest);
        case SummaryLongest: return static_cast<double>(m_total.longest);
        default: return static_cast<double>(m_total.total);
        }
    }

    QString shown(int column) const
    {
        switch (column) {
        case SummaryName: return totalName(m_total);
        case SummaryCount: return qt(formatCount(m_total.count));
        case SummaryShare: return m_total.isStep ? formatShare(m_total.share) : "–";
        case SummaryChart: return {};
        default: return column == SummarySpread && m_total.count < 2 ? "–" : qt(formatDuration(value(column)));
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

SummaryTable::SummaryTable(TimelineState& state)
    : m_state(state)
{
    setAccessibleName(tr("Summary"));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setHeaderLabels({tr("Name"), tr("Count"), tr("Total"), tr("Share"), tr("Median"), tr("Spread"), tr("Shortest"),
                     tr("Longest"), tr("Cumulative time")});
    headerItem()->setToolTip(SummaryShare, tr("Of the total of all steps"));
    headerItem()->setToolTip(SummarySpread, tr("From the first quartile to the third"));
    for (int column = SummaryCount; column < SummaryChart; ++column)
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    setItemDelegateForColumn(SummaryChart, new ChartDelegate(this));
    setSortingEnabled(true);
    sortByColumn(SummaryTotal, Qt::DescendingOrder);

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
    const QString current = currentItem() ? currentItem()->text(SummaryName) : QString();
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
        if (item->text(SummaryName) == current)
            setCurrentItem(item);
    }
    const int digit = fontMetrics().horizontalAdvance('0');
    fitColumn(this, SummaryName, std::clamp(sizeHintForColumn(SummaryName) + 2 * digit, 14 * digit, 32 * digit));
    for (int column = SummaryCount; column < SummaryChart; ++column)
        fitColumn(this, column, std::max(sizeHintForColumn(column) + 2 * digit, header()->sectionSizeHint(column)));
}

} // namespace kiln
