#pragma once

#include "core/session/delay.h"
#include "widgets/buffers/table/element_pages.h"
#include "widgets/buffers/table/table_shape.h"
#include "widgets/buffers/view/cell_text.h"

#include <QAbstractTableModel>

namespace kiln {

/// What a table's numbers are compared with.
struct ComparisonTarget
{
    Reference reference;
    Tolerance tolerance;
};

/// A window of rows onto a buffer of the last run, fetched from its worker a page at a time as cells are shown.
///
/// QTableView spends memory on every row and hangs at about 72 million, so the model shows it only the rows from
/// baseRow() on. A dump has one more column than its shape, for the bytes as text.
class BufferModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    static constexpr int windowRows = 1 << 14;

    struct Content
    {
        enum class Kind : std::uint8_t { Plain, Faint, NotFinite };

        QString text;
        Kind kind = Kind::Faint;
        QString reference; ///< where it is not the same
        bool differs = false; ///< by more than the tolerance
    };

    explicit BufferModel(DataController& service, QObject* parent = nullptr);

    /// With the same layout as before, views keep their position and selection.
    void setSource(const DataSource& source, TableShape shape, Bytes head);
    const DataSource& source() const { return m_contents.source(); }
    const TableShape& shape() const { return m_shape; }
    void setFormat(NumberFormat format);
    NumberFormat format() const { return m_shape.isDump() ? NumberFormat::Byte : m_format; }
    void setComparisonTarget(const std::optional<ComparisonTarget>& comparisonTarget);
    bool isComparing() const { return m_comparisonTarget.has_value(); }

    std::uint64_t baseRow() const { return m_base; }
    void setBaseRow(std::uint64_t row);
    void dropAwaitedPages();
    void dropPages();

    Content contentAt(const QModelIndex& index) const;
    /// In characters.
    int columnWidth(int column) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void readFailed(const QString& message);
    /// Cells need another width or height.
    void cellSizeChanged();

private:
    Content textOfRow(std::uint64_t row) const;
    QString explain(const QModelIndex& index) const;
    void resetReference();
    void takePage(const Outcome& outcome);
    void announceCells();

    TableShape m_shape;
    NumberFormat m_format = NumberFormat::Decimal;
    std::optional<ComparisonTarget> m_comparisonTarget;
    std::uint64_t m_base = 0;
    mutable ElementPages m_contents, m_reference;
    Delay m_patience{100}; ///< limits the wait for pages that are slow to arrive
};

} // namespace kiln
