#include "widgets/runs/run_list.h"

#include "core/session/history_controller.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/timing_text.h"
#include "widgets/common/trees.h"
#include "widgets/runs/run_text.h"

#include <QDateTime>
#include <QHeaderView>
#include <QStyledItemDelegate>

namespace kiln {
namespace {

enum RunColumn {
    RunTitle,
    RunWhen,
    RunMedian,
    RunVerdict,
    RunChanged,
    RunParams,
    RunDevice,
    RunDriverVersion,
    RunColumnCount
};

void showResult(QTreeWidgetItem& row, const StoredRun& run, const HistoryController& history)
{
    const RunRecord& record = *run.record;
    const Timing* timing = record.headline();
    if (record.kind == RunRecord::Kind::Edits)
        return setCell(row, RunVerdict, RunList::tr("not run"), Tone::Muted,
                       RunList::tr("Unsaved edits, kept when an older run was restored"));
    if (!record.failures.empty())
        return setCell(row, RunVerdict, RunList::tr("check failed"), Tone::Error, qt(record.failures.front()));
    if (!record.lastStep.empty())
        return setCell(row, RunVerdict, RunList::tr("partial"), Tone::Muted,
                       RunList::tr("It ran only up to %1.").arg(qt(record.lastStep)));
    if (run.isPinned)
        return setCell(row, RunVerdict, RunList::tr("baseline"));
    if (timing && timing->change) {
        const StoredRun* baseline = history.find(record.baseline);
        const bool isCurrent = baseline && baseline->isPinned;
        const QString against = isCurrent ? QString()
                              : baseline  ? RunList::tr(" vs %1").arg(baseline->number)
                                          : RunList::tr(" then");
        return setCell(row, RunVerdict, shortChange(*timing->change) + against,
                       isCurrent ? toneOf(*timing->change) : Tone::Muted, qt(describeChange(*timing)));
    }
    if (record.isBenchmark())
        return setCell(row, RunVerdict, {});
    setCell(row, RunVerdict, record.kind == RunRecord::Kind::AutoRun ? RunList::tr("live run") : RunList::tr("one run"),
            Tone::Muted, RunList::tr("One unwarmed run. Benchmark (F6) gives a time to rely on."));
}

void fillRow(QTreeWidgetItem& row, const StoredRun& run, const HistoryController& history)
{
    for (int column = 0; column < RunColumnCount; ++column)
        setCell(row, column, {});
    setCell(row, RunTitle, (QString::number(run.number) + " " + qt(run.name)).trimmed());
    row.setIcon(RunTitle, !run.record                                  ? themedIcon("error", &Colors::error)
                          : run.isPinned                               ? themedIcon("pin", &Colors::accent)
                          : run.record->isBenchmark()                  ? themedIcon("benchmark", &Colors::muted)
                          : run.record->kind == RunRecord::Kind::Edits ? themedIcon("edit", &Colors::muted)
                                                                       : themedIcon("run", &Colors::muted));
    setBold(&row, run.isPinned);
    if (!run.record)
        return setCell(row, RunVerdict, RunList::tr("damaged"), Tone::Error, qt(run.damage));

    const RunRecord& record = *run.record;
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(record.time);
    setCell(row, RunWhen, time.toString(time.date() == QDate::currentDate() ? "HH:mm:ss" : "yyyy-MM-dd"), Tone::Plain,
            time.toString("yyyy-MM-dd HH:mm:ss"));
    if (const Timing* timing = record.headline())
        setCell(row, RunMedian, medianOf(*timing, record), record.isBenchmark() ? Tone::Plain : Tone::Muted,
                nameOf(*timing, record) + ": " + medianOf(*timing, record)
                    + (record.timings.isCold ? RunList::tr(", with a cold cache") : QString()));
    row.setTextAlignment(RunMedian, Qt::AlignRight | Qt::AlignVCenter);
    showResult(row, run, history);
    setCell(row, RunChanged, qt(run.changes), run.changes == "nothing" ? Tone::Muted : Tone::Plain);
    setCell(row, RunParams, paramsOf(record));
    setCell(row, RunDevice, qt(record.timings.device));
    setCell(row, RunDriverVersion, qt(record.timings.driver));
}

/// The newest run is nearly always selected, and its verdict must keep its colour.
class KeepColorDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        option->palette.setBrush(QPalette::HighlightedText, option->palette.text());
    }
};

} // namespace

RunList::RunList(const HistoryController& history)
    : m_history(history)
{
    setAccessibleName(tr("Runs"));
    setHeaderLabels(
        {tr("Run"), tr("Time"), tr("Median"), tr("Verdict"), tr("Changed"), tr("Params"), tr("Device"), tr("Driver")});
    headerItem()->setTextAlignment(RunMedian, Qt::AlignRight | Qt::AlignVCenter);
    headerItem()->setToolTip(RunChanged, tr("Since the run before"));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setSelectionMode(ExtendedSelection);
    setItemDelegate(new KeepColorDelegate(this));
    setIconSize({14, 14});
    header()->setResizeContentsPrecision(50);

    connect(&history, &HistoryController::changed, this, &RunList::refresh);
    connect(this, &QTreeWidget::itemSelectionChanged, this, &RunList::chosenChanged);
    followTheme(this, [this] {
        m_day = {};
        refresh();
    });
}

/// Rows stay where their runs do, and with them the selection and the scroll position.
void RunList::refresh()
{
    const std::vector<StoredRun>& runs = m_history.runs();
    const auto pinOf = [](const std::vector<StoredRun>& list) {
        const auto pinned = std::ranges::find(list, true, &StoredRun::isPinned);
        return pinned == list.end() ? "" : pinned->id;
    };
    const bool isAllStale = m_day != QDate::currentDate() || pinOf(runs) != pinOf(m_shown);
    m_day = QDate::currentDate();
    {
        const QSignalBlocker quiet(this);
        for (auto row = std::ssize(m_shown) - 1; row >= 0; --row) {
            if (!m_history.find(m_shown[row].id)) {
                delete takeTopLevelItem(row);
                m_shown.erase(m_shown.begin() + row);
            }
        }
        auto shown = m_shown.begin();
        for (int row = 0; row < std::ssize(runs); ++row) {
            const bool isNew = shown == m_shown.end() || shown->id != runs[row].id;
            if (isNew)
                insertTopLevelItem(row, new QTreeWidgetItem);
            if (isNew || *shown++ != runs[row] || isAllStale)
                fillRow(*topLevelItem(row), runs[row], m_history);
        }
        m_shown = runs;
        for (int column = 0; column < RunColumnCount; ++column) {
            const int wanted = std::max(sizeHintForColumn(column) + 6, header()->sectionSizeHint(column));
            fitColumn(this, column, std::min(wanted, fontMetrics().averageCharWidth() * 28));
        }
        if (selectedItems().isEmpty() && !runs.empty())
            setCurrentItem(currentItem() ? currentItem() : topLevelItem(0), 0,
                           QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
    emit chosenChanged();
}

std::vector<const StoredRun*> RunList::chosen() const
{
    std::vector<const StoredRun*> runs;
    for (int row = 0; row < std::ssize(m_shown); ++row) {
        if (topLevelItem(row)->isSelected())
            runs.push_back(&m_shown[row]);
    }
    return runs;
}

void RunList::choose(const std::string& id)
{
    if (const auto run = std::ranges::find(m_shown, id, &StoredRun::id); run != m_shown.end())
        setCurrentItem(topLevelItem(run - m_shown.begin()), 0,
                       QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

} // namespace kiln
