#pragma once

#include "core/session/task_runner.h"
#include "widgets/timeline/timeline_index.h"

namespace kiln {

/// What the timeline's views share: the run, the filter, the time in view, the selection and the measured range.
/// Whatever takes longer for more events is done on other threads, and the earlier answer stays until then.
class TimelineState : public QObject
{
    Q_OBJECT

public:
    enum class Fit { Steps, All };

    using QObject::QObject;

    /// Null clears the run. A fitted view stays fitted, and any other keeps its position relative to the steps.
    void setRun(std::shared_ptr<const FinishedRun> run);
    void setFilter(std::string filter);
    const std::string& filter() const { return m_filter; }
    /// Whether the index and the filtered rows are of the latest run and filter.
    bool isReady() const { return !m_indexTask.isActive(); }
    /// Why a run has no index, as when memory ran out.
    const std::string& failure() const { return m_failure; }

    /// Returns null before the first run. All functions below need an index.
    const std::shared_ptr<const TimelineIndex>& index() const { return m_index; }
    /// Null without a filter.
    const FilteredRows* filtered() const { return m_filtered.get(); }
    /// What the filter leaves of a row.
    const Strip& shown(std::size_t row) const;

    const TimeSpan& view() const { return m_view; }
    /// How far the view can go.
    TimeSpan limits() const;
    void setView(const TimeSpan& view);
    /// Keeps the time at the fraction `about` of the view in place.
    void zoom(double factor, double about);
    void fit(Fit fit);
    /// To the measured range, else to the selection.
    void zoomToSelection();

    const std::optional<Pick>& selection() const { return m_selection; }
    const Links& links() const { return m_links; }
    void select(const std::optional<Pick>& pick);
    /// Selects the next shown event along the row or across the rows, and brings it into view.
    void stepSelection(int along, int across);

    const std::optional<TimeSpan>& range() const { return m_range; }
    void setRange(const std::optional<TimeSpan>& range);
    /// Measures the selection, or stretches the range to take it in.
    void measureSelection();

    /// Calls `done` with describeEvent()'s text, unless another description is requested or the run is replaced first.
    void describe(const Pick& pick, std::function<void(const std::string&)> done);

signals:
    void contentChanged(); ///< the index, the filtered rows or whether they are ready
    void changed(); ///< anything
    void selected();

private:
    void prepare();
    void take(std::shared_ptr<const TimelineIndex> index, std::shared_ptr<const FilteredRows> filtered);
    void place(TimeSpan view);
    std::optional<Pick> neighbour(int along, int across) const;

    std::shared_ptr<const FinishedRun> m_run;
    std::string m_filter, m_failure;
    std::shared_ptr<const TimelineIndex> m_index;
    std::shared_ptr<const FilteredRows> m_filtered;
    TimeSpan m_view;
    std::optional<Fit> m_fit = Fit::Steps; ///< until the user moves the view
    std::optional<Pick> m_selection;
    Links m_links;
    std::optional<TimeSpan> m_range;
    TaskRunner m_indexing, m_details;
    Task m_indexTask, m_linksTask, m_textTask;
};

} // namespace kiln
