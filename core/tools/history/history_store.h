#pragma once

#include "core/tools/history/capture.h"
#include "core/tools/history/retention.h"

namespace kiln {

/// One document's runs on disk, which several processes may share. docs/runs.md describes the folder.
///
/// Calls block, and come from one thread at a time. Each is an Error if a newer Kiln has written the history, which
/// then stays untouched.
class HistoryStore
{
public:
    /// The constructor neither reads nor creates anything on disk.
    HistoryStore(std::filesystem::path folder, std::string document, Retention retention = {});

    /// Where a document's history lies in the user's data folder.
    static std::filesystem::path folderFor(const std::string& document);

    /// Returns the runs with the newest first, and without their `changes`.
    std::vector<StoredRun> list();
    /// These functions throw an Error if a stored text is missing or damaged.
    RunSources sourcesOf(const RunRecord& record) const;
    std::string text(const std::string& digest) const;
    std::filesystem::path pathOf(const std::string& digest) const { return m_folder / "texts" / digest; }

    /// Stores a run and returns its id. It also drops the runs that the retention policy no longer allows.
    std::string add(const Capture& capture, const std::string& name = {});
    /// An empty id unpins.
    void pin(const std::string& id);
    void rename(const std::string& id, const std::string& name);
    void remove(const std::vector<std::string>& ids);
    /// Copies another history into this one, unless this one already has runs.
    void inherit(HistoryStore& other);
    /// Prunes the other documents' histories that have gone unused the longest.
    void pruneOtherHistories();

private:
    /// Does `work` while no other process changes the history, and gives it the runs as they are then.
    void change(const std::function<void(std::vector<StoredRun>&)>& work);
    void requireKnown(std::optional<std::int64_t> format) const;
    /// False if the record has just been removed.
    bool read(StoredRun& run);
    void keepText(const std::string& digest, std::string_view content) const;
    void drop(const std::vector<std::string>& ids);
    void dropSurplus();
    std::filesystem::path fileOf(const std::string& id, const char* extension) const;

    std::filesystem::path m_folder;
    std::string m_document;
    Retention m_retention;
    std::map<std::string, std::shared_ptr<const RunRecord>> m_records; ///< by id; they never change
};

} // namespace kiln
