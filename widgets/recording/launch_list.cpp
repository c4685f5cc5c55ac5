#include "widgets/recording/launch_list.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QComboBox>
#include <QHeaderView>
#include <QScrollBar>
#include <QTableView>

namespace kiln {
namespace {

enum LaunchColumn { IndexColumn, KernelColumn, StartColumn, TimeColumn, GlobalColumn, LocalColumn, CaptureColumn };
enum LaunchChoice { AllLaunches, CapturedLaunches, FirstKernelChoice };

} // namespace

class LaunchList::Model : public QAbstractTableModel
{
public:
    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex& = {}) const override { return static_cast<int>(rows.size()); }
    int columnCount(const QModelIndex&) const override { return CaptureColumn + 1; }

    QVariant headerData(int column, Qt::Orientation orientation, int role) const override
    {
        static const QStringList titles{tr("Launch"), tr("Kernel"), tr("Start"), tr("Time"),
                                        tr("Global"), tr("Local"),  tr("Data")};
        return orientation != Qt::Horizontal ? QVariant()
             : role == Qt::DisplayRole       ? padded(titles.value(column))
                                             : styleOf(column, role);
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        return role == Qt::DisplayRole ? padded(qt(textOf(*rows.at(index.row()), index.column())))
                                       : styleOf(index.column(), role);
    }

    void fill(std::shared_ptr<const Recording> next, const std::function<bool(const RecordedLaunch&)>& isShown)
    {
        beginResetModel();
        rows.clear();
        recording = std::move(next);
        for (const RecordedLaunch& launch :
             recording ? std::span(recording->launches) : std::span<const RecordedLaunch>()) {
            if (isShown(launch))
                rows.push_back(&launch);
        }
        endResetModel();
    }

    std::shared_ptr<const Recording> recording;
    std::vector<const RecordedLaunch*> rows;

private:
    /// A number must not touch the text in the next column.
    static QString padded(const QString& text) { return " " + text + " "; }

    static QVariant styleOf(int column, int role)
    {
        const bool isNumber = column == IndexColumn || column == StartColumn || column == TimeColumn;
        return role == Qt::TextAlignmentRole ? QVariant((isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter)
                                             : QVariant();
    }

    std::string textOf(const RecordedLaunch& launch, int column) const
    {
        const Event* event = recording->eventOf(launch);
        switch (column) {
        case IndexColumn: return formatCount(launch.index);
        case KernelColumn: return recording->kernels[launch.kernel].name;
        case StartColumn: return event ? formatDuration(static_cast<double>(event->started)) : "";
        case TimeColumn: return event ? formatDuration(static_cast<double>(event->duration())) : "unfinished";
        case GlobalColumn: return fmt::format("{}", fmt::join(launch.globalSize(), " × "));
        case LocalColumn: return fmt::format("{}", fmt::join(launch.localSize(), " × "));
        default: return launch.capture > 0 ? "● captured" : launch.isSlowed ? "the capture failed" : "";
        }
    }
};

LaunchList::LaunchList()
    : m_model(new Model(this))
    , m_choice(new QComboBox)
    , m_table(new QTableView)
{
    m_choice->setAccessibleName(tr("Launches to list"));
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_table->setAccessibleName(tr("Launches"));
    m_table->setModel(m_model);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::ContiguousSelection);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->horizontalHeader()->setHighlightSections(false);
    const std::array digits{10, 32, 11, 11, 22, 14};
    for (int column = 0; column < std::ssize(digits); ++column)
        m_table->setColumnWidth(column, digits.at(column) * fontMetrics().horizontalAdvance('0'));
    auto* hint = new ElidedLabel(Tone::Muted);
    hint->setText(tr("Double-click a launch to work on it. Select several with Shift for a pipeline."));
    makeColumn(this, {makeRow(nullptr, {m_choice, {hint, 1}}, {6, 3, 6, 3}, 8), {m_table, 1}});

    connect(m_choice, &QComboBox::activated, this, &LaunchList::refill);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &LaunchList::selectionChanged);
    connect(m_table, &QTableView::activated, this, &LaunchList::activated);
    display(nullptr);
}

void LaunchList::display(std::shared_ptr<const Recording> recording)
{
    QStringList kernels;
    for (std::size_t i = 0; recording && i < recording->kernels.size(); ++i)
        kernels << qt(recording->kernels[i].name);
    kernels.sort();
    const QString chosen = m_choice->currentText();
    setChoices(m_choice, QStringList{tr("All launches"), tr("Captured launches")} + kernels);
    m_choice->setCurrentText(chosen);
    const std::optional<Range> selected = selection();
    const int top = m_table->verticalScrollBar()->value();
    const std::shared_ptr<const Recording> old = std::exchange(m_model->recording, std::move(recording));
    refill();
    if (selected) {
        const QSignalBlocker quiet(this);
        select(*selected);
    }
    m_table->verticalScrollBar()->setValue(top);
}

void LaunchList::refill()
{
    const std::shared_ptr<const Recording> recording = m_model->recording;
    const int choice = m_choice->currentIndex();
    const RecordedKernel* kernel =
        recording ? findNamed(recording->kernels, m_choice->currentText().toStdString()) : nullptr;
    m_model->fill(recording, [&](const RecordedLaunch& launch) {
        return choice >= FirstKernelChoice ? &recording->kernels[launch.kernel] == kernel
                                           : choice == AllLaunches || launch.capture > 0;
    });
}

std::optional<LaunchList::Range> LaunchList::selection() const
{
    const QItemSelection ranges = m_table->selectionModel()->selection();
    if (ranges.isEmpty())
        return {};
    return Range(m_model->rows.at(std::ranges::min(ranges, {}, &QItemSelectionRange::top).top())->index,
                 m_model->rows.at(std::ranges::max(ranges, {}, &QItemSelectionRange::bottom).bottom())->index);
}

void LaunchList::select(const Range& launches)
{
    const auto rowOf = [this](std::uint64_t index) {
        const auto row = std::ranges::lower_bound(m_model->rows, index, {}, &RecordedLaunch::index);
        return m_model->index(
            row != m_model->rows.end() && (*row)->index == index ? static_cast<int>(row - m_model->rows.begin()) : -1,
            0);
    };
    if (!rowOf(launches.first).isValid() && m_choice->currentIndex() != AllLaunches) {
        m_choice->setCurrentIndex(AllLaunches);
        refill();
    }
    m_table->selectionModel()->setCurrentIndex(rowOf(launches.first), QItemSelectionModel::NoUpdate);
    m_table->selectionModel()->select({rowOf(launches.first), rowOf(launches.second)},
                                      QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

} // namespace kiln
