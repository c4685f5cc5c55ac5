#include "widgets/variants/ranking_view.h"

#include "core/model/text.h"
#include "core/session/variant_controller.h"
#include "widgets/common/chart.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace kiln {
namespace {

enum RankingColumn : std::uint8_t { RankColumn, NameColumn, MedianColumn, SpeedupColumn, BarColumn };

constexpr int sharesRole = Qt::UserRole; // the median and its interval's ends, as shares of the longest time
constexpr int wrongRole = Qt::UserRole + 1;

class BarDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        const QVariantList shares = index.data(sharesRole).toList();
        if (shares.isEmpty())
            return;
        const QRectF room = option.rect.adjusted(8, 3, -12, -3);
        const auto x = [&](int which) { return room.left() + room.width() * shares[which].toDouble(); };
        painter->save();
        painter->fillRect(QRectF(room.topLeft(), QPointF(std::max(x(0), room.left() + 2), room.bottom())),
                          index.data(Qt::ForegroundRole).value<QColor>());
        painter->setPen(colors().text);
        const double middle = room.center().y();
        painter->drawLines(QList<QLineF>{
            {x(1), middle, x(2), middle}, {x(1), middle - 3, x(1), middle + 3}, {x(2), middle - 3, x(2), middle + 3}});
        painter->restore();
    }
};

void fillRow(QTreeWidgetItem* row, const RankedVariant& variant, double longest, bool isCurrent)
{
    setCells(row, {qt(describeRank(variant)), qt(variant.name),
                   variant.rank ? qt(describe(variant.time)) : qt(shortVerdict(variant.outcome)),
                   qt(describeSpeedup(variant)), qt(variant.outcome.text()).simplified()});
    row->setData(NameColumn, wrongRole, !variant.rank);
    if (variant.rank)
        row->setData(
            BarColumn, sharesRole,
            QVariantList{variant.time.median / longest, variant.time.low / longest, variant.time.high / longest});
    const QColor text = !isCurrent ? colors().muted : variant.rank ? colors().text : colors().error;
    for (const int column : {RankColumn, MedianColumn, SpeedupColumn})
        row->setForeground(column, text);
    row->setData(BarColumn, Qt::ForegroundRole,
                 !isCurrent || !variant.rank ? text
                 : variant.rank == 1U        ? colors().good
                                             : seriesColor(0));
}

} // namespace

RankingView::RankingView(const Context& context)
    : m_context(context)
    , m_table(makeColumnTree(
          tr("Ranking"), {tr("Rank"), tr("Variant"), tr("Median"), tr("Speed-up"), tr("Time, with its 95% interval")},
          "llrrs"))
    , m_summary(new Message)
{
    m_table->setRootIsDecorated(false);
    m_table->setItemDelegateForColumn(BarColumn, new BarDelegate(m_table));
    m_summary->setContentsMargins(8, 4, 8, 4);
    auto* content = new QWidget;
    makeColumn(content, {{m_table, 1}, m_summary});
    makeColumn(this, {m_stack = new HintStack(content)});
    setFocusProxy(m_table);
    connect(m_table, &QTreeWidget::itemClicked, this, &RankingView::take);
    connect(m_table, &QTreeWidget::itemActivated, this, &RankingView::take);
    connect(&context.variants, &VariantController::rankingChanged, this, &RankingView::refresh);
    // This is queued, since a row's own signal may be what changed the document.
    connect(&context.document, &Document::revised, this, &RankingView::refresh, Qt::QueuedConnection);
    followTheme(this, [this] { refresh(); });
}

void RankingView::refresh()
{
    const Workspace& workspace = m_context.document.workspace();
    m_stack->setHint(
        workspace.variants.empty()
            ? tr("Variants are alternatives on the same buffers. Add a kernel as one, and Benchmark (F6) ranks them.")
            : QString());
    const std::optional<Ranking>& ranking = m_context.variants.ranking();
    const bool isCurrent = m_context.variants.isRankingCurrent();
    std::vector<RankedVariant> ranked = ranking ? ranking->variants : std::vector<RankedVariant>();
    std::erase_if(ranked, [&](const RankedVariant& variant) { return !findNamed(workspace.variants, variant.name); });
    double longest = 1;
    for (const RankedVariant& variant : ranked)
        longest = std::max(longest, variant.rank ? variant.time.high : 0);
    m_table->clear();
    for (const RankedVariant& variant : ranked)
        fillRow(new QTreeWidgetItem(m_table), variant, longest, isCurrent);
    for (const VariantSpec& variant : workspace.variants) {
        if (!findNamed(ranked, variant.name))
            addCells(m_table->invisibleRootItem(), {"", qt(variant.name)});
    }
    for (QTreeWidgetItem* row : m_table->findItems(qt(workspace.chosen), Qt::MatchExactly, NameColumn)) {
        QFont bold = row->font(NameColumn);
        bold.setBold(true);
        row->setFont(NameColumn, bold);
        m_table->setCurrentItem(row);
    }
    QStringList lines;
    if (isCurrent) {
        lines << qt(describe(*ranking));
        for (const std::string& note : ranking->notes)
            lines << qt(note);
    }
    m_summary->display(isCurrent        ? lines.join(' ')
                       : ranked.empty() ? tr("Benchmark (F6) verifies the variants, and times them by turns.")
                                        : tr("From before the last edit. Benchmark (F6) ranks them again."),
                       isCurrent ? Tone::Plain : Tone::Muted);
}

void RankingView::take(const QTreeWidgetItem* row)
{
    const std::string name = row->text(NameColumn).toStdString();
    row->data(NameColumn, wrongRole).toBool() ? m_context.variants.open(name, {}) : m_context.variants.choose(name);
}

} // namespace kiln
