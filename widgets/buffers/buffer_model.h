#pragma once

#include "core/model/results.h"
#include "widgets/buffers/table_shape.h"

#include <QAbstractTableModel>

namespace kiln {

class Session;

/// A window of rows onto a buffer of the last run, fetched from its worker a page at a time as cells are shown.
///
/// QTableView spends memory on every row and hangs at about 72 million, so the model shows it only the rows from
/// baseRow() on.
class BufferModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    static constexpr int windowRows = 1 << 14;

    explicit BufferModel(Session& session, QObject* parent = nullptr);

    /// With the same layout as before, views keep their position and selection.
    void setBuffer(const BufferResult& buffer);
    const TableShape& shape() const { return m_shape; }

    std::uint64_t baseRow() const { return m_base; }
    void setBaseRow(std::uint64_t row);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void readFailed(const QString& message);

private:
    const std::byte* find(std::uint64_t element) const;
    void fetch(std::uint64_t page);
    void announceCells();

    Session& m_session;
    TableShape m_shape;
    std::uint64_t m_base = 0;
    std::uint64_t m_pageElements = 1;
    std::uint64_t m_generation = 0;
    std::map<std::uint64_t, Bytes> m_pages; ///< empty while it is being fetched
};

} // namespace kiln
