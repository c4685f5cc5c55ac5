#pragma once

#include "core/model/debugging.h"

#include <QTreeWidget>

namespace kiln {

/// A tree of names, values and types. Expanded rows stay expanded, and a value that has changed is highlighted.
class ValueTree : public QTreeWidget
{
public:
    explicit ValueTree(const QString& accessibleName);

    /// Values are compared with those of the last call that had a different `stop`.
    void display(const std::vector<DebugValue>& values, std::uint64_t stop);

private:
    void add(QTreeWidgetItem* parent, const DebugValue& value, const QString& outer);

    std::uint64_t m_stop = 0;
    QHash<QString, QString> m_before, m_now; ///< texts by path
    QSet<QString> m_unfolded;
};

} // namespace kiln
