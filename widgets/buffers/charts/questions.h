#pragma once

#include "core/session/data_controller.h"

#include <QElapsedTimer>

#include <map>

namespace kiln {

/// A view's queries and their answers. In each round the view names all the queries that it needs now. Any other query
/// is cancelled or dropped, so that no stale work continues and no answers pile up.
class Questions : public QObject
{
    Q_OBJECT

public:
    Questions(DataController& data, QObject* parent);

    /// The answer, or null while it is under way or if it failed.
    template<typename Query>
    std::shared_ptr<const typename Query::Answer> need(const Query& query);
    /// Summaries are kept even if they were not named, since they are small and slow to compute again.
    void endRound();

    void cancelAll();
    /// Call this when the view gets other data.
    void clear() { m_entries.clear(); }

    bool isWaiting() const;
    /// The queries' progress, once one of them has taken long enough to notice.
    std::optional<double> progress() const;

signals:
    void answered();
    void failed(const QString& message);

private:
    struct Entry
    {
        Task task;
        std::shared_ptr<const void> answer;
        QElapsedTimer age;
        double progress = 0;
        bool isWaiting = true, isNeeded = true, isKept = false;
    };

    DataController& m_data;
    std::map<std::string, Entry> m_entries;
};

} // namespace kiln
