#pragma once

#include "core/model/tuning_digest.h"

#include <QTableWidget>

class QComboBox;

namespace kiln {

/// A cell for each group of variants, coloured by its best time.
class GroupTable : public QTableWidget
{
    Q_OBJECT

public:
    using Cells = std::vector<std::vector<VariantGroup>>;

    explicit GroupTable(const QString& accessibleName);

    /// `captions`, if any, go above the cells' times.
    void display(const Search& search, const Cells& cells, const QList<QStringList>& captions = {});

signals:
    /// The best of a cell, by its position among the search's results.
    void variantWanted(std::size_t position);
};

/// The best time for each pair of two params' values.
class HeatMap : public QWidget
{
    Q_OBJECT

public:
    HeatMap();

    GroupTable& table() const { return *m_table; }
    /// It has at least two axes.
    void display(const Search& search);

signals:
    void axesChosen();

private:
    QComboBox *m_rows, *m_columns;
    GroupTable* m_table;
    bool m_isChosen = false; ///< the user chose the axes; until then, the two largest effects
};

/// A row for each param, the largest effect first.
void showEffects(GroupTable& table, const Search& search);

} // namespace kiln
