#pragma once

#include "widgets/timeline/timeline_state.h"

#include <QTreeWidget>

namespace kiln {

/// A row for each kernel and transfer that the filter leaves, sorted by any column. Kiln's own transfers stay last.
class SummaryTable : public QTreeWidget
{
    Q_OBJECT

public:
    explicit SummaryTable(TimelineState& state);

signals:
    /// The longest event of a row that was clicked, or that was double-clicked or entered.
    void picked(std::uint32_t event, bool isActivated);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void fill();

    TimelineState& m_state;
    bool m_isStale = false; ///< it is filled only while it can be seen
};

} // namespace kiln
