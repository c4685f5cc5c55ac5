#include "core/tools/history/history_store.h"

#include "core/formats/digest.h"
#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/tools/history/record_json.h"

#include <QLockFile>
#include <QRandomGenerator>
#include <QStandardPaths>

#include <charconv>
#include <set>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr const char* headerName = "history.json";
constexpr const char* pinName = "baseline";
constexpr int lockMilliseconds = 5000;
constexpr std::size_t largestFile = 4 * limits::workspaceBytes;

std::string readFile(const fs::path& path)
{
    return readPart(path, 0, std::min<std::uint64_t>(readableSize(path), largestFile));
}

std::string readIfThere(const fs::path& path)
{
    std::string content;
    attempt([&] { content = readFile(path); });
    return content;
}

void writeFile(const fs::path& path, std::string_view content)
{
    writeAtomically(path, [&](const ByteSink& write) { write(content); });
}

void makeFolder(const fs::path& folder)
{
    if (std::error_code error; !fs::create_directories(folder, error) && error)
        refuse("Cannot make the folder {}: {}.", folder.string(), error.message());
}

/// None for a folder that is not there yet.
std::vector<fs::path> filesIn(const fs::path& folder)
{
    std::error_code error;
    const fs::directory_iterator entries(folder, error);
    if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
        refuse("Cannot read {}: {}.", folder.string(), error.message());
    return {fs::begin(entries), fs::end(entries)};
}

void requireRun(const std::vector<StoredRun>& runs, const std::string& id)
{
    if (std::ranges::count(runs, id, &StoredRun::id) == 0)
        refuse("That run is no longer in the history.");
}

} // namespace

HistoryStore::HistoryStore(fs::path folder, std::string document, Retention retention)
    : m_folder(std::move(folder))
    , m_document(std::move(document))
    , m_retention(retention)
{
}

fs::path HistoryStore::folderFor(const std::string& document)
{
    return fs::path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString())
         / "kiln/history" / digestOf(document).substr(0, 24);
}

fs::path HistoryStore::fileOf(const std::string& id, const char* extension) const
{
    return m_folder / "runs" / (id + extension);
}

void HistoryStore::requireKnown(std::optional<std::int64_t> format) const
{
    if (format > historyFormat)
        refuse("A newer Kiln wrote this file's history, in format {}; this one reads format {}. It stays as it is, and "
               "no runs are added to it. Update Kiln, or move {} away.",
               *format, historyFormat, m_folder.string());
}

bool HistoryStore::read(StoredRun& run)
{
    if (const auto known = m_records.find(run.id); known != m_records.end()) {
        run.record = known->second;
        return true;
    }
    const fs::path file = fileOf(run.id, ".json");
    std::string json;
    const Outcome outcome =
        attempt([&] { run.record = std::make_shared<RunRecord>(parseRecord(json = readFile(file))); });
    if (outcome.ok())
        return true;
    requireKnown(historyFormatOf(json));
    run.damage = fmt::format("{} cannot be read. {}", file.string(), outcome.text());
    return fs::exists(file);
}

std::vector<StoredRun> HistoryStore::list()
{
    // Records carry the format too, so a damaged header costs nothing.
    requireKnown(historyFormatOf(readIfThere(m_folder / headerName)));
    const std::string pinned(trimmed(readIfThere(m_folder / pinName)));
    const std::vector<fs::path> files = filesIn(m_folder / "runs");
    std::set<std::string> named;
    for (const fs::path& file : files) {
        if (file.extension() == ".name")
            named.insert(file.stem());
    }
    std::vector<StoredRun> runs;
    for (const fs::path& file : files) {
        StoredRun run{file.stem()};
        std::from_chars(run.id.data(), run.id.data() + run.id.size(), run.number);
        if (file.extension() != ".json" || run.number == 0 || !read(run))
            continue;
        run.isPinned = run.id == pinned;
        if (named.contains(run.id)) {
            run.name = trimmed(readIfThere(fileOf(run.id, ".name")));
            if (run.name.empty())
                run.name = "?"; // a named run is kept, so the name must not be empty
        }
        runs.push_back(std::move(run));
    }
    std::ranges::sort(runs, std::greater(), [](const StoredRun& run) { return std::tie(run.number, run.id); });
    m_records.clear();
    for (const StoredRun& run : runs) {
        if (run.record)
            m_records[run.id] = run.record;
    }
    return runs;
}

std::string HistoryStore::text(const std::string& digest) const
{
    std::string content = readFile(pathOf(digest));
    if (digestOf(content) != digest)
        refuse("The stored text {} is damaged.", pathOf(digest).string());
    return content;
}

RunSources HistoryStore::sourcesOf(const RunRecord& record) const
{
    RunSources sources{record.folder, text(record.digests.workspace)};
    for (const auto& [path, digest] : record.digests.files)
        sources.files[path] = std::make_shared<std::string>(text(digest));
    for (const auto& [program, digest] : record.digests.compiled)
        sources.compiled[program] = std::make_shared<std::string>(text(digest));
    return sources;
}

void HistoryStore::change(const std::function<void(std::vector<StoredRun>&)>& work)
{
    makeFolder(m_folder.parent_path());
    std::error_code ignored;
    fs::permissions(m_folder.parent_path(), fs::perms::owner_all, ignored); // it holds the user's sources
    // The lock file lies beside the folder, which must stay untouched until its format is known.
    QLockFile lock(QString::fromStdString(m_folder.string() + ".lock"));
    if (!lock.tryLock(lockMilliseconds))
        refuse("Cannot lock {}: {}.", m_folder.string(),
               lock.error() == QLockFile::LockFailedError ? "another Kiln has held it for too long"
                                                          : "its folder is read-only, or the disk is full");
    std::vector<StoredRun> runs = list();
    makeFolder(m_folder / "runs");
    makeFolder(m_folder / "texts");
    if (historyFormatOf(readIfThere(m_folder / headerName)) != historyFormat)
        writeFile(m_folder / headerName, printHistoryHeader(m_document));
    work(runs);
}

/// This also repairs a stored text that was damaged.
void HistoryStore::keepText(const std::string& digest, std::string_view content) const
{
    if (!fs::exists(pathOf(digest)) || readIfThere(pathOf(digest)) != content)
        writeFile(pathOf(digest), content);
}

std::string HistoryStore::add(const Capture& capture, const std::string& name)
{
    const RunRecord& record = capture.record;
    std::string id;
    change([&](const std::vector<StoredRun>& runs) {
        const bool replaces = !runs.empty() && supersedes(record, runs.front(), m_retention);
        const std::uint64_t number = runs.empty() ? 1 : runs.front().number + (replaces ? 0 : 1);
        // A removed run's number is reused, so the id has a random part that lets other windows tell the two apart.
        id = fmt::format("{:06}-{:08x}", number, QRandomGenerator::system()->generate());
        // The record is written last, so that a crash never leaves an incomplete run.
        keepText(record.digests.workspace, capture.sources.workspace);
        for (const auto& [path, digest] : record.digests.files)
            keepText(digest, *capture.sources.files.at(path));
        for (const auto& [program, digest] : record.digests.compiled)
            keepText(digest, *capture.sources.compiled.at(program));
        if (!name.empty())
            writeFile(fileOf(id, ".name"), name + "\n");
        writeFile(fileOf(id, ".json"), printRecord(record));
        if (replaces)
            fs::remove(fileOf(runs.front().id, ".json"));
        dropSurplus();
    });
    return id;
}

void HistoryStore::dropSurplus()
{
    drop(surplusOf(list(), m_retention, [this](const std::string& digest) {
        std::error_code missing;
        const std::uint64_t size = fs::file_size(pathOf(digest), missing);
        return missing ? 0 : size;
    }));
}

/// Also removes the texts that no run needs any more.
void HistoryStore::drop(const std::vector<std::string>& ids)
{
    for (const std::string& id : ids) {
        fs::remove(fileOf(id, ".json"));
        fs::remove(fileOf(id, ".name"));
    }
    std::set<std::string> needed;
    std::string damaged; // the user may still repair these by hand
    for (const StoredRun& run : list()) {
        if (run.record)
            std::ranges::copy(digestsOf(*run.record), std::inserter(needed, needed.end()));
        else
            damaged += readIfThere(fileOf(run.id, ".json"));
    }
    for (const fs::path& file : filesIn(m_folder / "texts")) {
        const std::string digest = file.filename();
        if (std::error_code ignored; !needed.contains(digest) && damaged.find(digest) == std::string::npos)
            fs::remove(file, ignored);
    }
}

void HistoryStore::pin(const std::string& id)
{
    change([&](const std::vector<StoredRun>& runs) {
        if (id.empty())
            return void(fs::remove(m_folder / pinName));
        requireRun(runs, id);
        writeFile(m_folder / pinName, id + "\n");
    });
}

void HistoryStore::rename(const std::string& id, const std::string& name)
{
    change([&](const std::vector<StoredRun>& runs) {
        requireRun(runs, id);
        if (trimmed(name).empty())
            fs::remove(fileOf(id, ".name"));
        else
            writeFile(fileOf(id, ".name"), name + "\n");
    });
}

void HistoryStore::remove(const std::vector<std::string>& ids)
{
    change([&](const std::vector<StoredRun>&) { drop(ids); });
}

void HistoryStore::inherit(HistoryStore& other)
{
    if (other.list().empty())
        return;
    change([&](const std::vector<StoredRun>& runs) {
        if (!runs.empty())
            return;
        other.change([&](const std::vector<StoredRun>&) {
            for (const char* part : {"texts", "runs", pinName}) {
                if (fs::exists(other.m_folder / part))
                    fs::copy(other.m_folder / part, m_folder / part,
                             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
            }
        });
    });
}

void HistoryStore::pruneOtherHistories()
{
    std::vector<std::pair<fs::file_time_type, fs::path>> others;
    for (const fs::path& folder : filesIn(m_folder.parent_path())) {
        std::error_code isNoHistory;
        if (const auto used = fs::last_write_time(folder / "runs", isNoHistory); !isNoHistory && folder != m_folder)
            others.emplace_back(used, folder);
    }
    std::ranges::sort(others, std::greater());
    for (std::size_t i = std::max<std::size_t>(m_retention.documents, 1) - 1; i < others.size(); ++i) {
        HistoryStore old(others[i].second, {}, {.runs = 0, .benchmarks = 0});
        const auto thin = [&](const std::vector<StoredRun>&) {
            old.dropSurplus();
            if (old.list().empty())
                fs::remove_all(old.m_folder);
            else
                fs::last_write_time(old.m_folder / "runs", others[i].first); // or it would count as just used
        };
        attempt([&] { old.change(thin); }); // fails for a history that a newer Kiln wrote
    }
}

} // namespace kiln
