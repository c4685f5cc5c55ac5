#pragma once

#include "core/model/error.h"
#include "core/model/queries.h"

#include <QObject>

#include <filesystem>
#include <memory>

namespace kiln {

class JobQueue;
class ScanScheduler;
class Session;

/// A question under way. Destroying or replacing the last copy cancels it, and none of its callbacks comes after that.
using Ticket = std::shared_ptr<void>;

/// Callbacks come on the UI thread, never from within the call that asks.
template<typename Answer>
struct Reply
{
    std::function<void(Answer)> done;
    std::function<void(const Outcome&)> failed; ///< may be empty
    std::function<void(double fraction)> progress; ///< may be empty
};

/// Answers viewers' questions about the session's last run. Long scans go a slice at a time, taking turns, so that they
/// hold up neither a short question nor a run. When the last run changes, questions about the old one are dropped.
class DataService : public QObject
{
public:
    DataService(Session& session, JobQueue& deviceQueue);
    ~DataService() override;

    /// For each type in the namespace `query`.
    template<typename Query>
    [[nodiscard]] Ticket ask(Query query, Reply<typename Query::Answer> reply);

    /// Writes a source to a data file of the kind that the name's extension says. If a run replaces the data meanwhile,
    /// it fails. Failing or being cancelled leaves the file as it was.
    [[nodiscard]] Ticket save(DataSource source, std::filesystem::path path, Reply<std::monostate> reply);

private:
    Session& m_session;
    std::shared_ptr<ScanScheduler> m_scheduler;
    std::unique_ptr<JobQueue> m_saves;
};

} // namespace kiln
