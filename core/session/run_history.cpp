#include "core/session/run_history.h"

#include "core/session/restoration.h"
#include "core/session/session.h"
#include "core/tools/history/record_json.h"

#include <future>
#include <utility>

namespace kiln {
namespace {

/// Returns whether it had to: a run may hold the same already.
bool keepEdits(HistoryStore& store, const Capture& edits, std::uint64_t restoredNumber)
{
    const auto holdsThem = [&](const StoredRun& run) {
        return run.record && run.record->digests.files == edits.record.digests.files
            && run.record->digests.workspace == edits.record.digests.workspace;
    };
    if (std::ranges::any_of(store.list(), holdsThem))
        return false;
    store.add(edits, fmt::format("before restoring {}", restoredNumber));
    return true;
}

} // namespace

RunHistory::RunHistory(Session& session, QObject* parent)
    : QObject(parent)
    , m_session(session)
{
    Document& document = session.document();
    connect(&document, &Document::opened, this, [this] { open(false); });
    // Saving under another name opens nothing, and the runs come along. An opening is told after its first changes.
    connect(&document, &Document::stateChanged, this, [this] {
        if (m_catalogue && m_session.document().path() != m_document)
            QMetaObject::invokeMethod(
                this, [this] { open(true); }, Qt::QueuedConnection);
    });
    connect(&session, &Session::started, this, [this] {
        m_dueBenchmark.reset();
        m_comparedWith.clear();
        m_files.clear();
        noteFiles();
    });
    connect(&session.devices(), &DeviceList::changed, this, &RunHistory::noteFiles); // work may have waited for it
    connect(&session, &Session::lastRunChanged, this, &RunHistory::record);
    if (document.isOpen())
        open(false);
}

RunHistory::~RunHistory()
{
    auto done = std::make_shared<std::promise<void>>();
    m_queue.post("", [done](const std::stop_token&) { done->set_value(); });
    done->get_future().wait();
}

const StoredRun* RunHistory::find(const std::string& id) const
{
    const auto found = std::ranges::find(runs(), id, &StoredRun::id);
    return found == runs().end() ? nullptr : &*found;
}

const StoredRun* RunHistory::pinned() const
{
    const auto found = std::ranges::find(runs(), true, &StoredRun::isPinned);
    return found == runs().end() ? nullptr : &*found;
}

void RunHistory::post(const QString& failure, std::function<Reply(HistoryStore&)> work)
{
    if (!m_catalogue)
        return;
    ++m_pending;
    m_queue.post("", [this, failure, work = std::move(work), catalogue = m_catalogue](const std::stop_token&) {
        Reply reply;
        const Outcome outcome = attempt([&] { reply = work(catalogue->store()); });
        QMetaObject::invokeMethod(this, [=, this, listing = catalogue->list()]() mutable {
            --m_pending;
            m_untilSettled -= m_untilSettled > 0 ? 1 : 0;
            if (catalogue != m_catalogue)
                return;
            const bool isNew = listing.runs != m_listing.runs || listing.problem != m_listing.problem;
            m_listing = std::move(listing);
            if (isNew)
                emit changed();
            if (!outcome.ok() && outcome.text() != problem())
                emit failed(failure + " " + QString::fromStdString(outcome.text()));
            if (reply)
                reply();
            if (m_dueBenchmark)
                benchmark(*m_dueBenchmark);
        });
    });
}

void RunHistory::postFirst(const QString& failure, std::function<void(HistoryStore&)> work)
{
    post(failure, [work = std::move(work)](HistoryStore& store) {
        work(store);
        return Reply();
    });
    m_untilSettled = m_pending;
}

void RunHistory::open(bool inherits)
{
    if (inherits && m_document == m_session.document().path())
        return;
    m_document = m_session.document().path();
    const auto old = std::exchange(
        m_catalogue, std::make_shared<Catalogue>(HistoryStore(HistoryStore::folderFor(m_document), m_document)));
    m_dueBenchmark.reset();
    m_listing = {};
    emit changed();
    postFirst(tr("The earlier runs were not carried over."), [old, inherits](HistoryStore& store) {
        if (inherits)
            store.inherit(old->store());
    });
}

void RunHistory::noteFiles()
{
    if (m_session.isBusy())
        m_files[m_session.document().revision()] = m_session.document().snapshot().files;
}

void RunHistory::record()
{
    const std::shared_ptr<const FinishedRun> run = m_session.lastRun();
    if (!run || !run->caption.empty())
        return;
    const auto files = m_files.find(run->revision);
    post(tr("The run was not kept."),
         [this, run, files = files != m_files.end() ? files->second : m_session.document().snapshot().files,
          isLive = m_session.isLive(), baseline = m_comparedWith,
          tidies = !std::exchange(m_hasTidied, true)](HistoryStore& store) -> Reply {
             Capture capture = captureRun(*run, files);
             capture.record.baseline = baseline;
             if (isLive && !run->benchmark && run->lastStep.empty())
                 capture.record.kind = RunRecord::Kind::Live;
             const std::string id = store.add(capture);
             if (tidies)
                 store.pruneOtherHistories();
             return [this, id] { emit added(id); };
         });
}

void RunHistory::benchmark(bool isCold)
{
    m_dueBenchmark = isCold;
    if (m_untilSettled > 0)
        return;
    m_dueBenchmark.reset();
    m_session.benchmark(isCold, m_listing.baseline);
    m_comparedWith = m_listing.baseline ? pinned()->id : "";
}

void RunHistory::refresh()
{
    post({}, [](HistoryStore&) { return Reply(); });
}

void RunHistory::pin(const std::string& id)
{
    postFirst(tr("The baseline was not changed."), [id](HistoryStore& store) { store.pin(id); });
}

void RunHistory::rename(const std::string& id, const std::string& name)
{
    postFirst(tr("The name was not changed."), [id, name](HistoryStore& store) { store.rename(id, name); });
}

void RunHistory::remove(const std::vector<std::string>& ids)
{
    postFirst(tr("Not all was deleted."), [ids](HistoryStore& store) { store.remove(ids); });
}

void RunHistory::restore(const StoredRun& run)
{
    const Document& document = m_session.document();
    const QString failure = tr("Run %1 was not restored.").arg(run.number);
    std::vector<std::string> paths = m_session.files();
    for (const auto& file : run.record->digests.files) {
        if (document.snapshot().files.edited.contains(file.first))
            paths.push_back(file.first); // edits that no program reads now are overwritten too
    }
    post(failure,
         [=, this, job = document.snapshot(), isModified = document.isModified()](HistoryStore& store) -> Reply {
             const Restoration restoration = prepareRestoration(store.sourcesOf(*run.record), job);
             bool hasKept = false;
             const Outcome keeping =
                 attempt([&] { hasKept = isModified && keepEdits(store, captureEdits(job, paths), run.number); });
             return [=, this] {
                 bool hasChanged = false;
                 const Outcome outcome = attempt([&] {
                     hasChanged =
                         applyRestoration(restoration, m_session.document(), tr("Restore Run %1").arg(run.number));
                 });
                 if (!outcome.ok())
                     return emit failed(failure + " " + QString::fromStdString(outcome.text()));
                 if (!keeping.ok())
                     return emit failed(tr("Run %1 is restored, but only Undo can bring your edits back. %2")
                                            .arg(run.number)
                                            .arg(QString::fromStdString(keeping.text())));
                 const QString message =
                     !hasChanged ? tr("The editor already holds run %1.")
                     : hasKept
                         ? tr("Restored run %1. Ctrl+Z undoes it, and your unsaved edits are kept among the runs.")
                         : tr("Restored run %1. Ctrl+Z undoes it.");
                 emit succeeded(message.arg(run.number));
             };
         });
}

void RunHistory::exportBenchmark(const StoredRun& run, const std::string& path)
{
    post(tr("Run %1 was not exported.").arg(run.number), [this, record = run.record, path](HistoryStore&) -> Reply {
        writeText(path, {printBaseline(record->timings)});
        return [this, path] { emit succeeded(tr("Saved %1.").arg(QString::fromStdString(path))); };
    });
}

void RunHistory::compare(const StoredRun& before, const StoredRun* after,
                         std::function<void(const Differences&, const Outcome&)> done)
{
    m_queue.post("compare", [this, catalogue = m_catalogue, older = before.record,
                             newer = after ? after->record : nullptr, job = m_session.document().snapshot(),
                             paths = m_session.files(), programs = m_session.programs(),
                             done = std::move(done)](const std::stop_token&) {
        const HistoryStore& store = catalogue->store();
        Differences differences;
        const Outcome outcome = attempt([&] {
            differences = differencesOf(store.sourcesOf(*older),
                                        newer ? store.sourcesOf(*newer)
                                              : withoutUnusedPrograms(captureEdits(job, paths).sources, job, programs));
        });
        QMetaObject::invokeMethod(this, [=] { done(differences, outcome); });
    });
}

} // namespace kiln
