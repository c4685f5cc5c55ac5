#pragma once

#include "core/session/run_controller.h"
#include "core/tools/tuning/sweep.h"
#include "core/tools/tuning/tuner.h"

namespace kiln {

/// The window's last search and last sweep. Each runs on the device thread, so other work ends it.
class TuningController : public QObject
{
    Q_OBJECT

public:
    TuningController(Document& document, RunController& runs);

    void startSearch(const SearchOptions& options);
    /// On the current device, unless the request names others.
    void startSweep(SweepRequest request);

    /// Empty before the first.
    const std::optional<Search>& search() const { return m_search; }
    const std::optional<Sweep>& lastSweep() const { return m_sweep; }
    bool isSweepCurrent() const { return m_sweep && m_sweptRevision == m_document.revision(); }
    bool isSearching() const { return m_work == Work::Search; }
    bool isSweeping() const { return m_work == Work::Sweep; }
    /// Whether anything but the tuned values has been edited since the search began.
    bool isSearchOutdated() const;

    /// A variant of the last search. An Error if its launch has changed.
    SweepRequest::Setting settingOf(const VariantResult& variant) const;
    /// Gives the document a variant's values, as one undoable edit. An Error if they no longer fit it.
    void apply(const VariantResult& variant);

signals:
    /// The search began, ended or was forgotten, so all of it may have changed.
    void searchReset();
    void resultAdded();
    void sweepChanged();

private:
    enum class Work { None, Search, Sweep };

    void abandon();

    Document& m_document;
    RunController& m_runs;
    Work m_work = Work::None;
    Job m_searched;
    std::vector<Workspace> m_applied; ///< the searched workspace with each variant that was applied
    std::optional<Search> m_search;
    std::optional<Sweep> m_sweep;
    std::uint64_t m_sweptRevision = 0;
};

} // namespace kiln
