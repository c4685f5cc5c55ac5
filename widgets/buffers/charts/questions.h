#pragma once

#include "core/session/data_service.h"

#include <QElapsedTimer>

#include <map>

namespace kiln {

class Session;

/// A view's questions and their answers. In each round the view names all that it needs now; whatever it no longer
/// names is cancelled or let go, so nothing stale runs on and nothing piles up.
class Questions : public QObject
{
    Q_OBJECT

public:
    Questions(Session& session, QObject* parent);

    /// The answer, or null while it is under way or if it failed.
    template<typename Query>
    std::shared_ptr<const typename Query::Answer> need(const Query& query);
    /// Summaries stay, being small and slow to get again.
    void endRound();

    void cancelAll();
    /// For other data.
    void clear() { m_entries.clear(); }

    bool isWaiting() const;
    /// How far the questions have come, once one of them has taken long enough to notice.
    std::optional<double> progress() const;

signals:
    void answered();
    void failed(const QString& message);

private:
    struct Entry
    {
        Ticket ticket;
        std::shared_ptr<const void> answer;
        QElapsedTimer age;
        double progress = 0;
        bool isWaiting = true, isNeeded = true, isKept = false;
    };

    Session& m_session;
    std::map<std::string, Entry> m_entries;
};

} // namespace kiln
