#include "core/session/history_controller.h"

#include "core/session/restoration.h"
#include "core/tools/history/record_json.h"

#include <utility>

namespace kiln {

HistoryController::HistoryController(Document& document, DeviceList& devices, InspectionController& inspection,
                                     RunController& runs)
    : m_document(document)
    , m_inspection(inspection)
    , m_runs(runs)
{
    connect(&document, &Document::opened, this, [this] { open(false); });
    // After Save As, the runs come along. The call is queued, since opening a file also changes the path at first.
    connect(&document, &Document::stateChanged, this, [this] {
        if (m_catalogue && m_document.path() != m_path)
            QMetaObject::invokeMethod(
                this, [this] { open(true); }, Qt::QueuedConnection);
    });
    connect(&runs, &RunController::started, this, [this] {
        m_dueBenchmark.reset();
        m_comparedWith.clear();
        m_files.clear();
        noteFiles();
    });
    connect(&devices, &DeviceList::changed, this, &HistoryController::noteFiles); // work may have waited for it
    connect(&runs, &RunController::lastRunChanged, this, &HistoryController::record);
}

const StoredRun* HistoryController::find(const std::string& id) const
{
    const auto found = std::ranges::find(runs(), id, &StoredRun::id);
    return found == runs().end() ? nullptr : &*found;
}

const StoredRun* HistoryController::pinned() const
{
    const auto found = std::ranges::find(runs(), true, &StoredRun::isPinned);
    return found == runs().end() ? nullptr : &*found;
}

void HistoryController::post(const QString& failure, BoundWork<HistoryStore> work)
{
    if (!m_catalogue)
        return;
    struct Result
    {
        std::function<void()> done;
        Outcome outcome;
        HistoryListing listing;
    };
    const auto perform = [work = std::move(work), catalogue = m_catalogue](const TaskContext&) {
        Result result;
        result.outcome = attempt([&] { result.done = work(catalogue->store()); });
        result.listing = catalogue->list();
        return result;
    };
    const auto take = [this, failure, catalogue = m_catalogue](Result result) {
        --m_pending;
        m_untilSettled -= m_untilSettled > 0 ? 1 : 0;
        if (catalogue != m_catalogue)
            return;
        const bool isNew = result.listing.runs != m_listing.runs || result.listing.problem != m_listing.problem;
        m_listing = std::move(result.listing);
        if (isNew)
            emit changed();
        if (!result.outcome.ok() && result.outcome.text() != problem())
            emit failed(failure + " " + QString::fromStdString(result.outcome.text()));
        if (result.done)
            result.done();
        if (m_dueBenchmark)
            benchmark(*m_dueBenchmark);
    };
    ++m_pending;
    m_runner.run(perform, take).detach(this);
}

void HistoryController::postFirst(const QString& failure, std::function<void(HistoryStore&)> work)
{
    post(failure, [work = std::move(work)](HistoryStore& store) {
        work(store);
        return nullptr;
    });
    m_untilSettled = m_pending;
}

void HistoryController::open(bool inherits)
{
    if (inherits && m_path == m_document.path())
        return;
    m_path = m_document.path();
    const auto old =
        std::exchange(m_catalogue, std::make_shared<Catalogue>(HistoryStore(HistoryStore::folderFor(m_path), m_path)));
    m_dueBenchmark.reset();
    m_listing = {};
    emit changed();
    postFirst(tr("The earlier runs were not carried over."), [old, inherits](HistoryStore& store) {
        if (inherits)
            store.inherit(old->store());
    });
}

void HistoryController::noteFiles()
{
    if (m_runs.isBusy())
        m_files[m_document.revision()] = m_document.snapshot().files;
}

void HistoryController::record()
{
    const std::shared_ptr<const FinishedRun> run = m_runs.lastRun();
    if (!run || !run->caption.empty())
        return;
    const auto noted = m_files.find(run->revision);
    const auto work = [run, files = noted != m_files.end() ? noted->second : m_document.snapshot().files,
                       isAutoRun = m_runs.isAutoRun(), baseline = m_comparedWith,
                       tidies = !std::exchange(m_hasTidied, true)](HistoryStore& store) {
        Capture capture = captureRun(*run, files);
        capture.record.baseline = baseline;
        if (isAutoRun && !run->benchmark && run->lastStep.empty())
            capture.record.kind = RunRecord::Kind::AutoRun;
        std::string id = store.add(capture);
        if (tidies)
            store.pruneOtherHistories();
        return id;
    };
    post(tr("The run was not kept."), bindWork<HistoryStore>(work, [this](const std::string& id) { emit added(id); }));
}

void HistoryController::benchmark(bool isCold)
{
    m_dueBenchmark = isCold;
    if (m_untilSettled > 0)
        return;
    m_dueBenchmark.reset();
    m_runs.benchmark(isCold, m_listing.baseline);
    m_comparedWith = m_listing.baseline ? pinned()->id : "";
}

void HistoryController::refresh()
{
    post({}, [](HistoryStore&) { return nullptr; });
}

void HistoryController::pin(const std::string& id)
{
    postFirst(tr("The baseline was not changed."), [id](HistoryStore& store) { store.pin(id); });
}

void HistoryController::rename(const std::string& id, const std::string& name)
{
    postFirst(tr("The name was not changed."), [id, name](HistoryStore& store) { store.rename(id, name); });
}

void HistoryController::remove(const std::vector<std::string>& ids)
{
    postFirst(tr("Not all was deleted."), [ids](HistoryStore& store) { store.remove(ids); });
}

void HistoryController::restore(const StoredRun& run)
{
    struct Prepared
    {
        Restoration restoration;
        bool hasKept = false; ///< the unsaved edits
        Outcome keeping;
    };
    const Job job = m_document.snapshot();
    std::vector<std::string> paths = m_document.dependencies();
    for (const auto& file : run.record->digests.files) {
        if (job.files.edited.contains(file.first))
            paths.push_back(file.first); // Edits that no program reads now are overwritten too.
    }
    const auto work = [=, isModified = m_document.isModified()](HistoryStore& store) {
        Prepared prepared{prepareRestoration(store.sourcesOf(*run.record), job)};
        if (isModified)
            prepared.keeping =
                attempt([&] { prepared.hasKept = keepEdits(store, captureEdits(job, paths), run.number); });
        return prepared;
    };
    const QString failure = tr("Run %1 was not restored.").arg(run.number);
    const auto done = [this, failure, number = run.number](const Prepared& prepared) {
        bool hasChanged = false;
        const Outcome outcome = attempt(
            [&] { hasChanged = applyRestoration(prepared.restoration, m_document, tr("Restore Run %1").arg(number)); });
        if (!outcome.ok())
            return emit failed(failure + " " + QString::fromStdString(outcome.text()));
        if (!prepared.keeping.ok())
            return emit failed(tr("Run %1 is restored, but only Undo can bring your edits back. %2")
                                   .arg(number)
                                   .arg(QString::fromStdString(prepared.keeping.text())));
        const QString message =
            !hasChanged ? tr("The editor already holds run %1.")
            : prepared.hasKept
                ? tr("Restored run %1. Ctrl+Z undoes it, and your unsaved edits are kept among the runs.")
                : tr("Restored run %1. Ctrl+Z undoes it.");
        emit succeeded(message.arg(number));
    };
    post(failure, bindWork<HistoryStore>(work, done));
}

void HistoryController::exportBenchmark(const StoredRun& run, const std::string& path)
{
    const auto work = [record = run.record, path](HistoryStore&) {
        writeText(path, {printBaseline(record->timings)});
        return QString::fromStdString(path);
    };
    const auto done = [this](const QString& saved) { emit succeeded(tr("Saved %1.").arg(saved)); };
    post(tr("Run %1 was not exported.").arg(run.number), bindWork<HistoryStore>(work, done));
}

Task HistoryController::compare(const StoredRun& before, const StoredRun* after,
                                std::function<void(const Differences&, const Outcome&)> done)
{
    const auto work = [catalogue = m_catalogue, older = before.record, newer = after ? after->record : nullptr,
                       job = m_document.snapshot(), paths = m_document.dependencies(),
                       programs = m_inspection.programs()](const TaskContext&) {
        const HistoryStore& store = catalogue->store();
        return differencesOf(store.sourcesOf(*older),
                             newer ? store.sourcesOf(*newer)
                                   : withoutUnusedPrograms(captureEdits(job, paths).sources, job, programs));
    };
    return m_runner.run(work, std::move(done));
}

} // namespace kiln
