#pragma once

#include "core/session/check_controller.h"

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
    void display(const CheckController::State& state);

    /// Returns null if the current row belongs to no finding.
    const Finding* finding() const;
    /// The site of the current row.
    Site site() const;

signals:
    void currentChanged();
    /// Emitted on a click or on Return.
    void chosen();

private:
    QTreeWidget* m_tree;
    std::vector<Finding> m_findings;
};

} // namespace kiln
