#pragma once

#include "core/model/queries.h"
#include "core/session/task_runner.h"

#include <filesystem>

namespace kiln {

class RunController;
class ScanScheduler;

/// Callbacks come on the UI thread, never from within the call that asks.
template<typename Answer>
struct Reply
{
    std::function<void(Answer)> done;
    std::function<void(const Outcome&)> failed = [](const Outcome&) {};
    std::function<void(double fraction)> progress = [](double) {};
};

/// Answers viewers' questions about the last run. Long scans go a slice at a time, taking turns, so that they
/// hold up neither a short question nor a run. When the last run changes, questions about the old one are dropped.
class DataController
{
public:
    explicit DataController(RunController& runs);
    ~DataController();

    /// For each type in the namespace `query`.
    template<typename Query>
    Task ask(Query query, Reply<typename Query::Answer> reply);

    /// Writes a source to a data file of the kind that the name's extension says. If a run replaces the data meanwhile,
    /// it fails. Failing or being cancelled leaves the file as it was.
    Task save(DataSource source, std::filesystem::path path, Reply<std::monostate> reply);

private:
    RunController& m_runs;
    std::shared_ptr<ScanScheduler> m_scheduler;
    TaskRunner m_runner;
};

} // namespace kiln
