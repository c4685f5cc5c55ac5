#pragma once

#include "core/model/debugging.h"

#include <QTreeWidget>

namespace kiln {

/// Names, values and types. What was unfolded stays so, and a value that has changed stands out.
class ValueTree : public QTreeWidget
{
public:
    explicit ValueTree(const QString& accessibleName);

    /// Values are held against those of the last call with another `stop`.
    void display(const std::vector<DebugValue>& values, std::uint64_t stop);

private:
    void add(QTreeWidgetItem* parent, const DebugValue& value, const QString& outer);

    std::uint64_t m_stop = 0;
    QHash<QString, QString> m_before, m_now; ///< texts by path
    QSet<QString> m_unfolded;
};

} // namespace kiln
