#pragma once

#include "core/tools/history/history_store.h"

namespace kiln {

/// A history as the window needs it at hand.
struct HistoryListing
{
    std::vector<StoredRun> runs; ///< the newest first
    std::shared_ptr<const Baseline> baseline; ///< from the pinned run
    std::string problem; ///< why there are no runs, or what the baseline lacks
};

/// Lists a store, and remembers what it worked out for the listing before. It belongs to the store's thread.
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
