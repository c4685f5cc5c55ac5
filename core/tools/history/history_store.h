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
    /// Nothing is read or made yet.
    HistoryStore(std::filesystem::path folder, std::string document, Retention retention = {});

    /// Where a document's history lies in the user's data folder.
    static std::filesystem::path folderFor(const std::string& document);

    /// The newest first, and without their `changes`.
    std::vector<StoredRun> list();
    /// These are an Error if a text is missing or damaged.
    RunSources sourcesOf(const RunRecord& record) const;
    std::string text(const std::string& digest) const;
    std::filesystem::path pathOf(const std::string& digest) const { return m_folder / "texts" / digest; }

    /// Also drops what the retention no longer has room for. Returns the run's id.
    std::string add(const Capture& capture, const std::string& name = {});
    /// An empty id unpins.
    void pin(const std::string& id);
    void rename(const std::string& id, const std::string& name);
    void remove(const std::vector<std::string>& ids);
    /// Starts as a copy of another history, unless it has runs of its own.
    void inherit(HistoryStore& other);
    /// Thins out the histories beside this one that have gone unused for the longest.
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
