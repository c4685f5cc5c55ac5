#pragma once

#include "core/tools/tuning/sweep.h"
#include "core/tools/tuning/tuner.h"

#include <QObject>

namespace kiln {

class Session;

/// The window's last search and last sweep. Each is the session's work while it is under way, so other work ends it.
class Tuning : public QObject
{
    Q_OBJECT

public:
    explicit Tuning(Session& session);

    void startSearch(const SearchOptions& options);
    /// On the current device, unless the request names others.
    void startSweep(SweepRequest request);

    /// Empty before the first.
    const std::optional<Search>& search() const { return m_search; }
    const std::optional<Sweep>& lastSweep() const { return m_sweep; }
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
    /// Calls `action` on the UI thread, unless `number` is no longer the latest work.
    void deliver(std::uint64_t number, std::function<void()> action);

    Session& m_session;
    Work m_work = Work::None;
    std::uint64_t m_number = 0;
    Job m_searched;
    std::vector<Workspace> m_applied; ///< what applying its variants has made of that
    std::optional<Search> m_search;
    std::optional<Sweep> m_sweep;
};

} // namespace kiln
