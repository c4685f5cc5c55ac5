#pragma once

#include "core/model/variant_results.h"
#include "core/pipeline/finished_run.h"
#include "core/session/delay.h"
#include "core/session/inspection_controller.h"

namespace kiln {

/// What work on the device thread gets.
struct WorkContext
{
    TaskContext task;
    Pipeline& pipeline;
    Control control;
    Job job;
    std::uint64_t revision = 0; ///< of the document
    Target target; ///< The current device. Work from startTask() has none.
};

/// Builds and runs the document, and gives other work its turn on the device thread.
///
/// New work replaces the running work. That is stopped only if it does not end by itself within a moment, since
/// stopping it kills the worker, whose compiler is then slow for the next build.
class RunController : public QObject
{
    Q_OBJECT

public:
    RunController(Document& document, DeviceList& devices, InspectionController& inspection);

    /// These wait for a device while drivers are still loading.
    void build() { startPipeline(Goal::Build); }
    void run() { startPipeline(Goal::Run, {.isStrict = m_testedSize.has_value()}); }
    /// See upTo().
    void runUpTo(StepPath last) { startPipeline(Goal::Run, {.lastStep = std::move(last)}); }
    /// From now on, work is done at this size, and runs make the checks that Test makes. The document stays as it is.
    /// That lasts until leaveTest(), a benchmark, or an edit of the params.
    void enterTest(SizeSpec size);
    void leaveTest();
    const std::optional<SizeSpec>& testedSize() const { return m_testedSize; }
    /// Its signals say Goal::Run, since it ends in a run like any other. With variants and no baseline, it ranks them.
    void benchmark(bool isCold, std::shared_ptr<const Baseline> baseline);

    /// Benchmarks of this revision of the document get their rates from it.
    void setCountedWork(CountedWork work, std::uint64_t revision) { m_countedWork = {std::move(work), revision}; }

    /// Starts a tool, which waits for the drivers as a run does. `work` takes a WorkContext, and `done` is as for
    /// bindWork(). If started() or finished() comes before `done`, the tool was replaced or could not begin.
    template<typename Work, typename Done>
    void startTool(Work work, Done done)
    {
        start(Goal::Build, Kind::Tool, bindWork<const WorkContext>(std::move(work), std::move(done)));
    }
    /// Announces how a tool ended.
    void conclude(const Outcome& outcome);
    /// Starts work that needs neither a document nor the current device. Destroying `receiver` cancels it.
    template<typename Work, typename Done>
    void startTask(QObject* receiver, Work work, Done done)
    {
        start(Goal::Build, Kind::Task, bindWork<const WorkContext>(std::move(work), std::move(done)), receiver);
    }
    /// Asks the drivers a short question. It waits for the running work, and neither replaces that nor counts as work.
    template<typename Work, typename Done>
    Task ask(Work work, Done done)
    {
        return m_runner.run(std::move(work), std::move(done), TaskRunner::untilItEnds);
    }
    /// The same for work on the last run, which gets that run's device.
    template<typename Work, typename Done>
    Task revisit(Work work, Done done)
    {
        return revisitBound(bindWork<const WorkContext>(std::move(work), std::move(done)));
    }
    TaskRunner& deviceThread() { return m_runner; }

    /// Work waits after pythonNeeded(), until this or stop() is called.
    void allowPython();
    void stop();
    bool isBusy() const { return m_goal.has_value(); }
    /// See Control::timeout. It holds for work that starts later.
    void setTimeLimit(ipc::Seconds limit) { m_timeLimit = limit; }

    /// While this is on, a run follows each pause in typing. The window calls it Live. Opening a file turns it off.
    void setAutoRun(bool isOn);
    bool isAutoRun() const { return m_isAutoRun; }

    /// How the last build or run ended; null before the first.
    const Report* report() const { return m_report.get(); }
    bool isReportCurrent() const { return m_report && m_reportRevision == m_document.revision(); }
    /// The last run stays while later runs fail.
    const std::shared_ptr<const FinishedRun>& lastRun() const { return m_lastRun; }
    /// Puts data with a caption in the last run's place.
    void showRun(std::shared_ptr<const FinishedRun> run);
    /// The last run with the data that the viewers show, which may be of another moment and have probes.
    const std::shared_ptr<const FinishedRun>& shownRun() const { return m_shownRun; }
    void setShownRun(std::shared_ptr<const FinishedRun> run);
    /// Whether showRun() came after the last report.
    bool isLastRunNewer() const { return m_isLastRunNewer; }
    /// Whether the last run is not of the document and device as they are now.
    bool isLastRunOutdated() const;
    /// Whether the last build or run failed, or the last run is outdated: either way, it is not the present state.
    bool isLastRunEarlier() const;

signals:
    void started(kiln::Goal goal);
    void activityChanged(const QString& activity);
    void printed(const QByteArray& text);
    void finished(kiln::Goal goal); ///< There is a new report, or none.
    void concluded(const kiln::Outcome& outcome); ///< A tool has ended.
    void ranked(const kiln::Ranking& ranking, std::uint64_t revision);
    void pythonNeeded();
    void testedSizeChanged();
    void busyChanged();
    void autoRunChanged(bool isOn);
    void lastRunChanged();
    void shownRunChanged();

private:
    enum class Kind { Pipeline, Tool, Task };

    /// `options` gives the job its last step, cache mode, baseline and strictness.
    void startPipeline(Goal goal, Job options = {});
    void start(Goal goal, Kind kind, BoundWork<const WorkContext> work, QObject* receiver = nullptr);
    void dispatch();
    Task revisitBound(BoundWork<const WorkContext> work);
    Control controlFor(const TaskContext& task, ipc::Seconds timeLimit);
    void becomeIdle();
    void finish(std::unique_ptr<Report> report, std::uint64_t revision);
    void abort(Outcome outcome);
    void reset();

    Document& m_document;
    DeviceList& m_devices;
    InspectionController& m_inspection;

    std::optional<Goal> m_goal; ///< of the running work
    Kind m_kind = Kind::Pipeline;
    BoundWork<const WorkContext> m_waitingWork; ///< Work stays here until there is a device for it.
    QMetaObject::Connection m_receiverWatch;
    ipc::Seconds m_timeLimit{0};
    bool m_isAutoRun = false;
    Delay m_autoRunDelay;
    std::optional<SizeSpec> m_testedSize;
    std::vector<Param> m_paramsInTest; ///< the workspace's own, when the test was entered
    std::pair<CountedWork, std::uint64_t> m_countedWork;

    std::unique_ptr<Report> m_report;
    std::uint64_t m_reportRevision = 0;
    std::shared_ptr<const FinishedRun> m_lastRun, m_shownRun;
    bool m_isLastRunNewer = false;

    Pipeline m_pipeline;
    TaskRunner m_runner;
    Task m_task;
};

} // namespace kiln
