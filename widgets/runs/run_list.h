#pragma once

#include "core/tools/history/run_record.h"

#include <QDate>
#include <QTreeWidget>

namespace kiln {

class HistoryController;

class RunList : public QTreeWidget
{
    Q_OBJECT

public:
    explicit RunList(const HistoryController& history);

    /// The newest first. They are valid until the history changes.
    std::vector<const StoredRun*> chosen() const;
    void choose(const std::string& id);

signals:
    /// Other runs are selected, or the history has changed.
    void chosenChanged();

private:
    void refresh();

    const HistoryController& m_history;
    std::vector<StoredRun> m_shown; ///< by row
    QDate m_day; ///< the day on which the rows were filled
};

} // namespace kiln
