#pragma once

#include "core/tools/history/history_store.h"

namespace kiln {

/// The summary of a history that the window keeps in memory.
struct HistoryListing
{
    std::vector<StoredRun> runs; ///< the newest first
    std::shared_ptr<const Baseline> baseline; ///< from the pinned run
    std::string problem; ///< why there are no runs, or what the baseline lacks
};

/// Lists a store, and caches what it computed for earlier listings. Use it only on the store's thread.
class Catalogue
{
public:
    explicit Catalogue(HistoryStore store);

    HistoryStore& store() { return m_store; }
    HistoryListing list();

private:
    std::string changesOf(const RunRecord& before, const RunRecord& after);
    void takeBaseline(const StoredRun& run, HistoryListing& listing);

    HistoryStore m_store;
    std::map<std::pair<std::string, std::string>, std::string> m_changes; ///< by the two runs' ids
    std::string m_baselineId;
    std::shared_ptr<const Baseline> m_baseline;
};

} // namespace kiln
