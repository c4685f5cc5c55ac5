#include "widgets/tuning/variant_table.h"

#include "core/model/text.h"
#include "core/model/tuning_digest.h"
#include "core/session/tuning_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QHeaderView>
#include <QSortFilterProxyModel>

namespace kiln {

class VariantTable::Model : public QAbstractTableModel
{
public:
    /// These columns follow one column for each axis.
    enum Column : std::uint8_t { Time, Verdict, Rate, Registers, Note, ColumnCount };

    Model(const TuningController& tuning, QObject* parent)
        : QAbstractTableModel(parent)
        , m_tuning(tuning)
    {
        connect(&tuning, &TuningController::searchReset, this, [this] {
            beginResetModel();
            m_rows = static_cast<int>(search().results.size());
            m_axes = static_cast<int>(search().axes.size());
            endResetModel();
        });
        connect(&tuning, &TuningController::resultAdded, this, [this] {
            beginInsertRows({}, m_rows, m_rows);
            ++m_rows;
            endInsertRows();
        });
    }

    const Search& search() const
    {
        static const Search none;
        return m_tuning.search() ? *m_tuning.search() : none;
    }
    const VariantResult& variantAt(int row) const { return search().results.at(row); }
    int axisCount() const { return m_axes; }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : m_axes + ColumnCount; }

    QVariant headerData(int column, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || std::ssize(search().axes) != m_axes)
            return {};
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(column);
        if (role != Qt::DisplayRole)
            return {};
        const QStringList headings{VariantTable::tr("Median"), VariantTable::tr("Verdict"), VariantTable::tr("Rate"),
                                   VariantTable::tr("Registers"), VariantTable::tr("Note")};
        return column < m_axes ? qt(search().axes[column].name) : headings.value(column - m_axes);
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        // The search is replaced just before the model hears of it.
        if (!index.isValid() || index.row() >= std::ssize(search().results) || std::ssize(search().axes) != m_axes)
            return {};
        const VariantResult& variant = variantAt(index.row());
        const int column = index.column();
        switch (role) {
        case Qt::DisplayRole: return column < m_axes ? qt(variant.values[column]) : textOf(variant, column - m_axes);
        case Qt::ToolTipRole: return toolTipOf(noteOf(variant));
        case Qt::TextAlignmentRole: return alignmentOf(column);
        case Qt::ForegroundRole:
            return column - m_axes == Verdict && !variant.ok()                        ? colors().error
                 : column - m_axes == Verdict && variant.finalRank >= FinalRank::Tied ? colors().good
                 : !variant.ok() || variant.wasDropped || column - m_axes == Note     ? colors().muted
                                                                                      : colors().text;
        default: return {};
        }
    }

private:
    QVariant alignmentOf(int column) const
    {
        const bool isText = column - m_axes == Verdict || column - m_axes == Note;
        return ((isText ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter).toInt();
    }

    QString noteOf(const VariantResult& variant) const
    {
        QStringList notes;
        if (search().untuned && search().untuned->values == variant.values)
            notes << VariantTable::tr("untuned");
        if (variant.isResumed)
            notes << VariantTable::tr("resumed");
        notes << (!variant.ok() ? qt(variant.outcome.message).simplified()
                  : variant.finalRank == FinalRank::None
                      ? qt(plural(variant.samples.size(), "sample"))
                      : qt(plural(variant.samples.size(), "turn") + " in the final"));
        return notes.join(", ");
    }

    QString textOf(const VariantResult& variant, int column) const
    {
        switch (column) {
        case Time: return !variant.ok() ? QString() : qt(describeTime(variant));
        case Verdict: return qt(shortVerdict(variant));
        case Rate:
            return variant.gigaflopsPerSecond() > variant.gigabytesPerSecond()
                     ? qt(formatRate(variant.gigaflopsPerSecond(), "GFLOP/s"))
                 : variant.gigabytesPerSecond() > 0 ? qt(formatRate(variant.gigabytesPerSecond(), "GB/s"))
                                                    : QString();
        case Registers: return variant.registers ? QString::number(*variant.registers) : QString();
        default: return noteOf(variant);
        }
    }

    const TuningController& m_tuning;
    int m_rows = 0, m_axes = 0;
};

class VariantTable::Order : public QSortFilterProxyModel
{
public:
    Order(Model& model, QObject* parent)
        : QSortFilterProxyModel(parent)
        , m_model(model)
    {
        setSourceModel(&model);
    }

protected:
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override
    {
        const VariantResult &a = m_model.variantAt(left.row()), &b = m_model.variantAt(right.row());
        const int column = left.column();
        const auto keyOf = [&](const VariantResult& variant) {
            const bool isNumber = column < m_model.axisCount() && !m_model.search().axes[column].isText;
            const int rest = column - m_model.axisCount();
            return std::pair(isNumber ? qt(variant.values[column]).toDouble()
                             : rest == Model::Rate
                                 ? std::max(variant.gigaflopsPerSecond(), variant.gigabytesPerSecond())
                             : rest == Model::Registers ? static_cast<double>(variant.registers.value_or(0))
                                                        : 0,
                             rest < 0              ? std::string_view(variant.values[column])
                             : rest == Model::Note ? std::string_view(variant.outcome.message)
                                                   : std::string_view());
        };
        return keyOf(a) == keyOf(b) ? ranksBefore(a, b) : keyOf(a) < keyOf(b);
    }

private:
    const Model& m_model;
};

VariantTable::VariantTable(TuningController& tuning)
    : m_model(new Model(tuning, this))
    , m_order(new Order(*m_model, this))
{
    setAccessibleName(tr("Variants"));
    setModel(m_order);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setSelectionMode(ExtendedSelection);
    setSortingEnabled(true);
    header()->setSectionsMovable(false);
    header()->setMinimumSectionSize(30);
    connect(&tuning, &TuningController::searchReset, this, &VariantTable::fitColumns);
    connect(&tuning, &TuningController::resultAdded, this, [this] {
        if (m_model->rowCount({}) < 4) // the first may have no figures
            fitColumns();
    });
}

void VariantTable::fitColumns()
{
    const Search& search = m_model->search();
    const int first = m_model->axisCount();
    if (std::exchange(m_axes, search.axes) != search.axes)
        sortByColumn(first + Model::Time, Qt::AscendingOrder);
    const auto widthOf = [&](const std::string& text) { return fontMetrics().horizontalAdvance(qt(text)) + 26; };
    const auto any = [&](auto has) { return std::ranges::any_of(search.results, has); };
    for (int column = 0; column < first + Model::ColumnCount; ++column)
        showColumn(column);
    for (int column = 0; const TuneAxis& axis : search.axes) {
        const std::string& longest = *std::ranges::max_element(axis.values, {}, &std::string::size);
        setColumnWidth(column++, std::min(std::max(widthOf(axis.name), widthOf(longest)), 200));
    }
    setColumnWidth(first + Model::Time, widthOf("88.8 ms ±88.8%"));
    setColumnWidth(first + Model::Verdict, widthOf("timed out"));
    setColumnWidth(first + Model::Rate, widthOf("88,888 GFLOP/s"));
    setColumnWidth(first + Model::Registers, widthOf("Registers"));
    setColumnHidden(first + Model::Rate, !any([](const VariantResult& one) { return one.bytes + one.flops > 0; }));
    setColumnHidden(first + Model::Registers, !any([](const VariantResult& one) { return one.registers.has_value(); }));
}

std::vector<const VariantResult*> VariantTable::chosen() const
{
    QModelIndexList rows = selectionModel()->selectedRows();
    std::ranges::sort(rows, {}, &QModelIndex::row);
    std::vector<const VariantResult*> variants;
    for (const QModelIndex& row : rows)
        variants.push_back(&m_model->variantAt(m_order->mapToSource(row).row()));
    return variants;
}

void VariantTable::choose(const VariantResult& variant)
{
    const auto row = static_cast<int>(&variant - m_model->search().results.data());
    setCurrentIndex(m_order->mapFromSource(m_model->index(row, 0)));
    scrollTo(currentIndex());
}

} // namespace kiln
