#pragma once

#include "core/session/run_controller.h"
#include "core/tools/history/catalogue.h"
#include "core/tools/history/differences.h"

namespace kiln {

/// Keeps the window's runs in the open document's history. It lives on the UI thread, and the disk work is done in
/// order on another: calls return at once, and changed() follows.
class HistoryController : public QObject
{
    Q_OBJECT

public:
    HistoryController(Document& document, DeviceList& devices, InspectionController& inspection, RunController& runs);
    /// Waits until all runs are stored.
    ~HistoryController() override { m_runner.waitUntilIdle(); }

    /// The newest first.
    const std::vector<StoredRun>& runs() const { return m_listing.runs; }
    /// These may be null.
    const StoredRun* find(const std::string& id) const;
    const StoredRun* pinned() const;
    /// See HistoryListing.
    const std::string& problem() const { return m_listing.problem; }
    bool isBusy() const { return m_pending > 0; }

    /// Against the pinned run, if there is one.
    void benchmark(bool isCold);

    /// Takes in what other windows did.
    void refresh();
    /// An empty id unpins.
    void pin(const std::string& id);
    void rename(const std::string& id, const std::string& name);
    void remove(const std::vector<std::string>& ids);

    /// These need a run that is not damaged.
    ///
    /// Restoring first keeps any unsaved work as an entry of its own, since undo does not outlast the window.
    void restore(const StoredRun& run);
    void exportBenchmark(const StoredRun& run, const std::string& path);
    /// With no `after`, against the document as it stands.
    Task compare(const StoredRun& before, const StoredRun* after,
                 std::function<void(const Differences&, const Outcome&)> done);

signals:
    void changed();
    /// A run of this window's is in runs().
    void added(const std::string& id);
    void succeeded(const QString& message);
    void failed(const QString& message);

private:
    void open(bool inherits);
    void noteFiles();
    void record();
    /// Does `work` on the store's thread. Then, unless another document is open, it renews the listing and hands over
    /// the result. If the work throws, `failure` goes before its message.
    void post(const QString& failure, BoundWork<HistoryStore> work);
    /// For work that may change the baseline, which a benchmark then waits for.
    void postFirst(const QString& failure, std::function<void(HistoryStore&)> work);

    Document& m_document;
    InspectionController& m_inspection;
    RunController& m_runs;
    std::filesystem::path m_path; ///< of the document whose history is open
    std::shared_ptr<Catalogue> m_catalogue; ///< only the store's thread looks into it
    HistoryListing m_listing;
    std::map<std::uint64_t, FileContext> m_files; ///< by the revisions that the work under way may be of
    std::string m_comparedWith; ///< the baseline of the benchmark under way
    std::uint64_t m_pending = 0; ///< posts that have not been answered
    std::uint64_t m_untilSettled = 0; ///< those of them that a benchmark waits for
    std::optional<bool> m_dueBenchmark; ///< whether it is cold
    bool m_hasTidied = false;
    TaskRunner m_runner;
};

} // namespace kiln
