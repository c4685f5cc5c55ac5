#include "core/session/run_controller.h"

#include "core/model/variants.h"
#include "core/tools/variants/ranking.h"
#include "core/tools/variants/verification.h"

namespace kiln {
namespace {

constexpr std::chrono::milliseconds autoRunPause{500};
constexpr ipc::Seconds liveTimeLimit{10};
constexpr std::chrono::milliseconds replacedWorkGraceTime{1500};

struct PipelineResult
{
    Job job;
    std::uint64_t revision = 0;
    std::unique_ptr<Report> report;
    std::shared_ptr<FinishedRun> run;
    std::optional<Ranking> ranking;
};

RankingReport perform(Goal goal, Job job, const WorkContext& context)
{
    if (goal == Goal::Bench && !job.baseline && !job.workspace->variants.empty()) {
        RankingReport result = rankVariants(context.pipeline, job, context.target, context.control);
        // The panels show the chosen variant, so another's run is of no use to them.
        if (result.report.workspace->chosen != job.workspace->chosen)
            result.report = {result.report.outcome, job.workspace};
        return result;
    }
    if (job.isStrict) {
        if (Outcome outcome =
                attempt([&] { job = verifyingJob(context.pipeline, job, context.target, context.control); });
            !outcome.ok())
            return {Report{std::move(outcome), job.workspace}};
    }
    return {context.pipeline.perform(goal, job, &context.target, context.control)};
}

std::vector<Param> sharedParamsOf(Workspace workspace)
{
    retractChosenVariant(workspace);
    return workspace.params;
}

} // namespace

RunController::RunController(Document& document, DeviceList& devices, InspectionController& inspection)
    : m_document(document)
    , m_devices(devices)
    , m_inspection(inspection)
{
    connect(&m_autoRunDelay, &QTimer::timeout, this, &RunController::run);
    const auto runSoon = [this] {
        if (m_isAutoRun)
            m_autoRunDelay.start(autoRunPause);
    };
    connect(&document, &Document::revised, this, runSoon);
    connect(&devices, &DeviceList::currentChanged, this, runSoon);
    connect(&document, &Document::opened, this, &RunController::reset);
    connect(&document, &Document::workspaceChanged, this, [this] {
        if (m_testedSize && sharedParamsOf(m_document.workspace()) != m_paramsInTest)
            leaveTest();
    });
    for (const auto signal : {&DeviceList::changed, &DeviceList::currentChanged})
        connect(&devices, signal, this, &RunController::dispatch);
}

void RunController::reset()
{
    setAutoRun(false);
    leaveTest();
    m_autoRunDelay.stop();
    m_task.cancel();
    m_runner.endGraceTime();
    m_lastRun.reset();
    m_countedWork = {};
    finish(nullptr, 0);
    emit lastRunChanged();
}

void RunController::enterTest(SizeSpec size)
{
    m_testedSize = std::move(size);
    m_paramsInTest = sharedParamsOf(m_document.workspace());
    emit testedSizeChanged();
}

void RunController::leaveTest()
{
    if (std::exchange(m_testedSize, {}))
        emit testedSizeChanged();
}

void RunController::benchmark(bool isCold, std::shared_ptr<const Baseline> baseline)
{
    leaveTest();
    startPipeline(Goal::Bench, {.isCold = isCold, .baseline = std::move(baseline)});
}

void RunController::startPipeline(Goal goal, Job options)
{
    const auto work = [goal, options = std::move(options), counted = m_countedWork](const WorkContext& context) {
        Job job = context.job;
        job.lastStep = options.lastStep;
        job.isCold = options.isCold;
        job.baseline = options.baseline;
        job.isStrict = options.isStrict;
        if (counted.second == context.revision)
            job.countedWork = counted.first;
        RankingReport result = perform(goal, job, context);
        auto report = std::make_unique<Report>(std::move(result.report));
        const std::shared_ptr<FinishedRun> run = takeRun(*report, context.revision);
        if (run) {
            run->lastStep = job.lastStep;
            run->times = launchTimes(run->result);
        }
        return PipelineResult{job, context.revision, std::move(report), run, std::move(result.ranking)};
    };
    const auto done = [this](PipelineResult result) {
        if (m_autoRunDelay.isActive())
            return; // The result is stale, and another run is about to start.
        if (result.revision == m_document.revision() && (!m_testedSize || m_testedSize->empty()))
            m_inspection.takeSignatures(result.job, *result.report);
        if (result.run) {
            m_lastRun = result.run;
            emit lastRunChanged();
        }
        finish(std::move(result.report), result.revision);
        if (result.ranking)
            emit ranked(*result.ranking, result.revision);
    };
    start(goal == Goal::Bench ? Goal::Run : goal, Kind::Pipeline, bindWork<const WorkContext>(work, done));
}

void RunController::start(Goal goal, Kind kind, BoundWork<const WorkContext> work, QObject* receiver)
{
    if (kind != Kind::Task) {
        if (!m_document.isOpen())
            return;
        m_document.checkDisk();
    }
    if (goal == Goal::Run)
        m_autoRunDelay.stop();
    m_task.cancel();
    m_goal = goal;
    m_kind = kind;
    m_waitingWork = std::move(work);
    disconnect(m_receiverWatch);
    // Empty work takes the task's place, so that no signal reaches a window that is being destroyed.
    if (receiver)
        m_receiverWatch = connect(receiver, &QObject::destroyed, this, [this] {
            m_task = m_runner.run([](const TaskContext&) {}, [this](const Outcome&) { becomeIdle(); });
        });
    // The device need not wait for the panels. Without one, though, the end would be announced before the start.
    if (kind == Kind::Task || (kind == Kind::Pipeline && m_devices.current() && !m_devices.isWorthWaiting()))
        dispatch();
    emit started(goal);
    emit busyChanged();
    if (m_waitingWork)
        m_devices.reconnect();
    dispatch();
}

void RunController::dispatch()
{
    if (!m_waitingWork)
        return;
    const bool needsDevice = m_kind != Kind::Task;
    if (needsDevice && m_devices.isWorthWaiting())
        return emit activityChanged(tr("Waiting for the drivers"));
    if (needsDevice && !m_devices.current())
        return abort({Status::Invalid, m_devices.advice()});
    const bool runsSteps = m_kind == Kind::Pipeline ? m_goal == Goal::Run : needsDevice;
    if (runsSteps && !m_document.mayRunPython() && !pythonFilesOf(m_document.workspace()).empty()) {
        emit activityChanged(tr("Waiting for permission to run Python"));
        return emit pythonNeeded();
    }

    Job job = m_document.snapshot();
    if (needsDevice && m_testedSize && !m_testedSize->empty()
        && !attempt([&] { job = job.with(atSize(*job.workspace, *m_testedSize)); }).ok())
        leaveTest();

    const bool isLive = m_isAutoRun && m_kind == Kind::Pipeline && m_goal == Goal::Run;
    const ipc::Seconds timeLimit = isLive && m_timeLimit.count() == 0 ? liveTimeLimit : m_timeLimit;
    const auto run = [=, this, work = std::exchange(m_waitingWork, {}), revision = m_document.revision(),
                      target = needsDevice ? *m_devices.current() : Target(),
                      hasReport = m_kind == Kind::Pipeline](const TaskContext& task) {
        const WorkContext context{task, m_pipeline, controlFor(task, timeLimit), job, revision, target};
        return [this, hasReport, done = work(context)] {
            if (!hasReport)
                becomeIdle();
            done();
        };
    };
    m_task = m_runner.runBound(run, replacedWorkGraceTime);
}

Task RunController::revisitBound(BoundWork<const WorkContext> work)
{
    Job job = m_document.snapshot().with(*m_lastRun->workspace);
    job.isBare = false;
    job.lastStep = m_lastRun->lastStep;
    const auto run = [this, work = std::move(work), job, target = m_lastRun->target, revision = m_lastRun->revision,
                      timeLimit = m_timeLimit](const TaskContext& task) {
        const WorkContext context{task, m_pipeline, {task.stop(), timeLimit}, job, revision, target};
        return work(context);
    };
    return m_runner.runBound(run, replacedWorkGraceTime);
}

Control RunController::controlFor(const TaskContext& task, ipc::Seconds timeLimit)
{
    const auto onActivity = [this](const std::string& text) { emit activityChanged(QString::fromStdString(text)); };
    const auto onOutput = [this](const ipc::Output& output) {
        emit printed(QByteArray::fromStdString(output.text + (output.cut ? "\n" + outputCutNotice() + "\n" : "")));
    };
    return {task.stop(), timeLimit, task.onUiThread(onActivity), task.onUiThread(onOutput), true};
}

void RunController::becomeIdle()
{
    m_goal.reset();
    m_waitingWork = {};
    disconnect(m_receiverWatch);
    emit busyChanged();
}

void RunController::finish(std::unique_ptr<Report> report, std::uint64_t revision)
{
    m_report = std::move(report);
    m_reportRevision = revision;
    m_isLastRunNewer = false;
    const Goal goal = m_goal.value_or(Goal::Build);
    becomeIdle();
    emit finished(goal);
}

void RunController::abort(Outcome outcome)
{
    finish(std::make_unique<Report>(Report{std::move(outcome), m_document.snapshot().workspace}),
           m_document.revision());
}

void RunController::conclude(const Outcome& outcome)
{
    emit concluded(outcome);
    if (outcome.status == Status::BuildError)
        build(); // The build shows the errors where they belong.
}

void RunController::allowPython()
{
    m_document.allowPython();
    dispatch();
}

void RunController::stop()
{
    m_task.stop();
    m_runner.endGraceTime();
    // In these two states, no result may be on its way.
    if (m_waitingWork || (m_autoRunDelay.isActive() && isBusy())) {
        m_autoRunDelay.stop();
        m_task.cancel();
        abort({Status::Stopped, "Stopped."});
    }
}

void RunController::setAutoRun(bool isOn)
{
    if (std::exchange(m_isAutoRun, isOn) == isOn)
        return;
    emit autoRunChanged(isOn);
    if (isOn)
        run();
    else if (!isBusy()) // While it is busy, a result may have been dropped for the run that is due.
        m_autoRunDelay.stop();
}

void RunController::showRun(std::shared_ptr<const FinishedRun> run)
{
    m_lastRun = std::move(run);
    m_isLastRunNewer = true;
    emit lastRunChanged();
}

void RunController::setShownRun(std::shared_ptr<const FinishedRun> run)
{
    m_shownRun = std::move(run);
    emit shownRunChanged();
}

bool RunController::isLastRunEarlier() const
{
    const Status status = m_report ? m_report->outcome.status : Status::Ok;
    return m_lastRun
        && (isLastRunOutdated() || (m_lastRun->caption.empty() && status != Status::Ok && status != Status::Failed));
}

bool RunController::isLastRunOutdated() const
{
    const Target* current = m_devices.current();
    return m_lastRun
        && (m_lastRun->revision != m_document.revision()
            || (m_lastRun->caption.empty() && (!current || current->device.id != m_lastRun->target.device.id)));
}

} // namespace kiln
