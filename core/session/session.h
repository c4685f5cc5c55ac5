#pragma once

#include "core/pipeline/finished_run.h"
#include "core/pipeline/pipeline.h"
#include "core/session/device_list.h"
#include "core/session/document.h"

#include <QTimer>

#include <atomic>

namespace kiln {

class DataService;
class DebugSession;
class FaultSearch;
class Tuning;

/// What a tool starts from.
struct ToolContext
{
    Job job;
    std::uint64_t revision = 0;
    Target target;
    std::optional<Target> simulator;
};

/// All that the window's panels share: the document, the devices, and the work done on background threads. It lives
/// on the UI thread, and no call of its waits for a helper process.
class Session : public QObject
{
    Q_OBJECT

public:
    explicit Session(QObject* parent = nullptr);
    ~Session() override;

    Document& document() { return m_document; }
    DeviceList& devices() { return m_devices; }
    DataService& data() { return *m_data; }
    FaultSearch& faultSearch() { return *m_faultSearch; }
    DebugSession& debugger() { return *m_debugger; }
    Tuning& tuning() { return *m_tuning; }

    /// These wait for a device while drivers are still loading.
    ///
    /// Work that is started while other work is under way replaces it: the older answer is dropped, and that work is
    /// stopped if it does not end by itself within a moment, since stopping costs the worker and its compiler's warmth.
    void build() { start(Goal::Build); }
    void run() { start(Goal::Run); }
    /// See upTo().
    void runUpTo(StepPath last) { start(Goal::Run, {.lastStep = std::move(last)}); }
    /// Its signals say Goal::Run, since it ends in a run like any other.
    void benchmark(bool isCold, std::shared_ptr<const Baseline> baseline)
    {
        start(Goal::Run, {.isBenchmark = true, .isCold = isCold, .baseline = std::move(baseline)});
    }
    /// Other work with the drivers, as busy and as stoppable as a build. `task` runs on the device thread, and what it
    /// returns is then called on this one. The last report stays as it is.
    using Task = std::function<std::function<void()>(Pipeline&, const Control&)>;
    void startTask(Task task);
    /// The like for a search for faults or variants, which waits for the drivers as a run does. Its outcome is
    /// announced.
    using ToolTask = std::function<std::function<Outcome()>(Pipeline&, const Control&, const ToolContext&)>;
    void startTool(ToolTask task) { start(Goal::Build, {.tool = std::move(task)}); }
    void stop();
    bool isBusy() const { return m_goal.has_value(); }
    /// See Control::timeout. It holds for work that starts later.
    void setTimeLimit(ipc::Seconds limit) { m_timeLimit = limit; }

    /// In live mode, each edit is followed by a run once the typing pauses. Opening a file turns it off.
    void setLive(bool isLive);
    bool isLive() const { return m_isLive; }

    /// How the last build or run ended; null before the first.
    const Report* report() const { return m_report.get(); }
    bool isReportCurrent() const { return m_report && m_reportRevision == m_document.revision(); }
    /// It stays while later runs fail.
    const std::shared_ptr<const FinishedRun>& lastRun() const { return m_lastRun; }
    /// Puts data with a caption in the last run's place.
    void showRun(std::shared_ptr<const FinishedRun> run);
    /// Whether showRun() came after the last report.
    bool isLastRunNewer() const { return m_isLastRunNewer; }
    /// Whether the last run is not of the document and device as they are now.
    bool isLastRunOutdated() const;

    /// The last signatures that were read from sources without errors.
    const std::vector<ProgramInfo>& programs() const { return m_programs; }
    /// The sources and headers.
    const std::vector<std::string>& files() const { return m_files; }
    /// See Report::translations. They follow the edits.
    const std::vector<SourceFile>& translations() const { return m_translations; }
    /// What is wrong with the workspace as it stands, found without running it.
    const Outcome& problem() const { return m_problem; }

    /// Whether the last build or run failed, or the last run is outdated: either way, it is not the present state.
    bool isLastRunEarlier() const;

    /// A short question to the drivers, which waits for the work under way and does not count as work. What `ask`
    /// returns is called on this thread, unless `receiver` is gone. It replaces a waiting question of the same topic.
    using Question = std::function<std::function<void()>(const std::stop_token&)>;
    void askDrivers(std::string topic, QObject* receiver, Question ask);
    /// Calls `done` with the current device's formats, unless there is no device or `receiver` is gone.
    void askImageFormats(QObject* receiver, std::function<void(const ImageFormats&)> done);

    /// The launch that panels show, by its number.
    std::size_t currentLaunch() const { return m_currentLaunch; }
    void selectLaunch(std::size_t number);

signals:
    void started(kiln::Goal goal);
    void activityChanged(const QString& activity);
    void printed(const QByteArray& text);
    void finished(kiln::Goal goal); ///< there is a new report, or none
    void concluded(const kiln::Outcome& outcome); ///< of a tool
    void busyChanged();
    void liveChanged(bool isLive);
    void lastRunChanged();
    void inspected();
    void currentLaunchChanged();

    /// Panels emit these to ask for something that another panel shows.
    void sourceRequested(const std::string& path, int line, int column);
    void bufferRequested(const std::string& name);
    void elementRequested(const std::string& buffer, std::uint64_t index, bool againstOtherDevice);
    void stepRequested(const kiln::StepPath& path);
    void checkRequested(std::uint32_t check); ///< by its position in the last run's

private:
    struct StartOptions
    {
        StepPath lastStep;
        bool isBenchmark, isCold;
        std::shared_ptr<const Baseline> baseline;
        ToolTask tool;
    };

    void reset();
    void start(Goal goal, StartOptions options = {});
    void begin(Goal goal);
    void announceStart();
    Control controlFor(std::uint64_t generation, const std::stop_token& stop);
    void dispatch();
    void postTool(ToolContext context);
    void finish(Report report, std::uint64_t revision);
    void inspect();
    void takeSignatures(const Job& job, const Report& report);

    /// Calls `action` on the UI thread, unless newer work has begun since `generation`.
    template<typename Action>
    void deliver(std::uint64_t generation, Action action);

    Document m_document;
    DeviceList m_devices;

    std::optional<Goal> m_goal; ///< of the work under way
    StartOptions m_options{};
    std::atomic<ipc::Seconds> m_timeLimit{ipc::Seconds(0)}; ///< the device thread reads it
    bool m_awaitsDevice = false;
    bool m_isLive = false;
    bool m_isLastRunNewer = false;
    std::uint64_t m_generation = 0;
    std::unique_ptr<Report> m_report;
    std::uint64_t m_reportRevision = 0;
    std::shared_ptr<const FinishedRun> m_lastRun;

    std::vector<ProgramInfo> m_programs;
    std::vector<std::string> m_files;
    std::vector<SourceFile> m_translations;
    Outcome m_problem;
    std::size_t m_currentLaunch = 0;
    QTimer m_inspectionDelay;
    QTimer m_liveDelay;
    QTimer m_graceTime; ///< for work that was replaced

    std::unique_ptr<FaultSearch> m_faultSearch;
    std::unique_ptr<DebugSession> m_debugger;
    std::unique_ptr<Tuning> m_tuning;

    // Inspection has its own libclang, so that a slow parse never holds up a run. The queues come last: their threads
    // must end before anything above does.
    Pipeline m_devicePipeline, m_inspectionPipeline;
    JobQueue m_deviceQueue, m_inspectionQueue;
    std::unique_ptr<DataService> m_data; ///< posts to the device queue, so it must end first
};

} // namespace kiln
