#pragma once

#include "core/session/fault_search.h"

#include <QObject>

class QTreeWidget;

namespace kiln {

/// The rows of the Findings panel: each finding with its other line and its advice, and then what was not checked.
class FindingList : public QObject
{
    Q_OBJECT

public:
    explicit FindingList(QObject* parent);

    QTreeWidget* tree() const { return m_tree; }
    void display(const FaultSearch::State& state);

    /// Null if the current row is of none.
    const Finding* finding() const;
    /// The current row's.
    Site site() const;

signals:
    void currentChanged();
    /// By a click or Return.
    void chosen();

private:
    QTreeWidget* m_tree;
    std::vector<Finding> m_findings;
};

} // namespace kiln
