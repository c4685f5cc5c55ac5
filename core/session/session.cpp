#include "core/session/session.h"

#include "core/session/data_service.h"
#include "core/session/debug_session.h"
#include "core/session/tuning_session.h"
#include "core/tools/checking/simulation.h"

#include <QPointer>

namespace kiln {
namespace {

constexpr const char* workTopic = "work";
constexpr std::chrono::milliseconds typingPause{200};
constexpr std::chrono::milliseconds livePause{500};

} // namespace

Session::Session(QObject* parent)
    : QObject(parent)
    , m_data(std::make_unique<DataService>(*this, m_deviceQueue))
{
    m_graceTime.setSingleShot(true);
    m_graceTime.setInterval(std::chrono::milliseconds(1500));
    connect(&m_graceTime, &QTimer::timeout, this, [this] { m_deviceQueue.stopReplaced(); });
    m_liveDelay.setSingleShot(true);
    m_liveDelay.setInterval(livePause);
    connect(&m_liveDelay, &QTimer::timeout, this, &Session::run);
    const auto runSoon = [this] {
        if (m_isLive)
            m_liveDelay.start();
    };
    connect(&m_document, &Document::revised, this, runSoon);
    connect(&m_devices, &DeviceList::currentChanged, this, runSoon);
    m_inspectionDelay.setSingleShot(true);
    connect(&m_inspectionDelay, &QTimer::timeout, this, &Session::inspect);
    connect(&m_document, &Document::opened, this, &Session::reset);
    connect(&m_document, &Document::revised, this,
            [this] { m_inspectionDelay.start(m_programs.empty() ? std::chrono::milliseconds(0) : typingPause); });
    connect(&m_devices, &DeviceList::currentChanged, this, &Session::inspect);
    for (const auto signal : {&DeviceList::changed, &DeviceList::currentChanged})
        connect(&m_devices, signal, this, [this] {
            if (m_awaitsDevice)
                dispatch();
        });
    m_faultSearch = std::make_unique<FaultSearch>(*this);
    m_debugger = std::make_unique<DebugSession>(*this);
    m_tuning = std::make_unique<Tuning>(*this);
    m_devices.scan();
}

Session::~Session() = default;

template<typename Action>
void Session::deliver(std::uint64_t generation, Action action)
{
    QMetaObject::invokeMethod(this, [this, generation, action = std::move(action)]() mutable {
        if (generation == m_generation)
            action();
    });
}

void Session::reset()
{
    setLive(false);
    m_liveDelay.stop();
    m_deviceQueue.stop(workTopic);
    ++m_generation;
    m_awaitsDevice = false;
    m_report.reset();
    m_lastRun.reset();
    m_programs.clear();
    m_files.clear();
    m_translations.clear();
    m_problem = {};
    m_currentLaunch = 0;
    const Goal goal = std::exchange(m_goal, std::nullopt).value_or(Goal::Build);
    emit busyChanged();
    emit finished(goal);
    emit lastRunChanged();
}

void Session::begin(Goal goal)
{
    if (isBusy() && !m_graceTime.isActive())
        m_graceTime.start();
    if (goal == Goal::Run)
        m_liveDelay.stop();
    m_goal = goal;
    ++m_generation;
}

void Session::announceStart()
{
    emit started(m_goal.value_or(Goal::Build));
    emit busyChanged();
}

Control Session::controlFor(std::uint64_t generation, const std::stop_token& stop)
{
    QMetaObject::invokeMethod(&m_graceTime, qOverload<>(&QTimer::stop)); // whatever this replaces has ended
    const auto onActivity = [this, generation](const std::string& activity) {
        deliver(generation, [this, activity] { emit activityChanged(QString::fromStdString(activity)); });
    };
    const auto onOutput = [this, generation](const ipc::Output& output) {
        const std::string notice = output.cut ? "\n" + outputCutNotice() + "\n" : "";
        deliver(generation, [this, text = QByteArray::fromStdString(output.text + notice)] { emit printed(text); });
    };
    return {stop, m_timeLimit.load(), onActivity, onOutput, true};
}

void Session::start(Goal goal, StartOptions options)
{
    if (!m_document.isOpen())
        return;
    m_document.checkDisk();
    m_options = std::move(options);
    begin(goal);
    // The device need not wait for the panels. Without one, though, the end would be announced before the start.
    const bool canGoFirst = m_devices.current() && !m_devices.isWorthWaiting() && !m_options.tool;
    if (canGoFirst)
        dispatch();
    announceStart();
    if (!canGoFirst) {
        m_devices.reconnect();
        dispatch();
    }
}

void Session::startTask(Task task)
{
    begin(Goal::Build);
    announceStart();
    m_awaitsDevice = false;
    m_deviceQueue.post(workTopic,
                       [this, task = std::move(task), generation = m_generation](const std::stop_token& stop) {
                           deliver(generation, [this, done = task(m_devicePipeline, controlFor(generation, stop))] {
                               m_goal.reset();
                               emit busyChanged();
                               done();
                           });
                       });
}

void Session::dispatch()
{
    const Target* current = m_devices.current();
    const std::optional<Target> simulator = m_options.tool ? findSimulator(m_devices.drivers()) : std::nullopt;
    m_awaitsDevice = m_devices.isWorthWaiting() || (m_options.tool && !simulator && m_devices.isScanning());
    if (m_awaitsDevice)
        return emit activityChanged(tr("Waiting for the drivers"));
    if (!current)
        return finish({{Status::Invalid, m_devices.advice()}, m_document.snapshot().workspace}, m_document.revision());

    Job job = m_document.snapshot();
    if (m_options.tool)
        return postTool({job, m_document.revision(), *current, simulator});
    job.lastStep = m_options.lastStep;
    job.isCold = m_options.isCold;
    job.baseline = m_options.baseline;
    m_deviceQueue.post(workTopic, [this, goal = m_options.isBenchmark ? Goal::Bench : m_goal.value_or(Goal::Build), job,
                                   target = *current, generation = m_generation,
                                   revision = m_document.revision()](const std::stop_token& stop) {
        auto report =
            std::make_shared<Report>(m_devicePipeline.perform(goal, job, &target, controlFor(generation, stop)));
        std::shared_ptr<FinishedRun> run;
        if (auto result = std::exchange(report->result, std::nullopt)) {
            run = std::make_shared<FinishedRun>(std::move(*result), std::vector<LaunchTime>(), target, revision);
            run->workspace = report->workspace;
            run->plan = report->plan;
            run->built = report->built;
            run->lastStep = job.lastStep;
            run->benchmark = report->benchmark;
            run->times = launchTimes(run->result);
        }
        deliver(generation, [this, job, report, run, revision] {
            if (m_liveDelay.isActive())
                return; // stale, and about to be replaced
            if (revision == m_document.revision())
                takeSignatures(job, *report);
            if (run) {
                m_lastRun = run;
                emit lastRunChanged();
            }
            finish(std::move(*report), revision);
        });
    });
}

void Session::postTool(ToolContext context)
{
    m_deviceQueue.post(workTopic, [this, task = m_options.tool, context = std::move(context),
                                   generation = m_generation](const std::stop_token& stop) {
        deliver(generation, [this, done = task(m_devicePipeline, controlFor(generation, stop), context)] {
            m_goal.reset();
            emit busyChanged();
            const Outcome outcome = done();
            emit concluded(outcome);
            if (outcome.status == Status::BuildError)
                build(); // which shows the errors where they belong
        });
    });
}

void Session::showRun(std::shared_ptr<const FinishedRun> run)
{
    m_lastRun = std::move(run);
    m_isLastRunNewer = true;
    emit lastRunChanged();
}

void Session::finish(Report report, std::uint64_t revision)
{
    m_report = std::make_unique<Report>(std::move(report));
    m_reportRevision = revision;
    m_isLastRunNewer = false;
    const Goal goal = std::exchange(m_goal, std::nullopt).value_or(Goal::Build);
    emit busyChanged();
    emit finished(goal);
}

void Session::stop()
{
    m_deviceQueue.stop(workTopic);
    // In these two states, no answer may be on its way.
    if (std::exchange(m_awaitsDevice, false) || (m_liveDelay.isActive() && isBusy())) {
        m_liveDelay.stop();
        ++m_generation;
        finish({{Status::Stopped, "Stopped."}, m_document.snapshot().workspace}, m_document.revision());
    }
}

void Session::setLive(bool isLive)
{
    if (std::exchange(m_isLive, isLive) == isLive)
        return;
    emit liveChanged(isLive);
    if (isLive)
        run();
    else if (!isBusy()) // otherwise an answer may have been dropped for the run that is due
        m_liveDelay.stop();
}

bool Session::isLastRunEarlier() const
{
    const Status status = m_report ? m_report->outcome.status : Status::Ok;
    return m_lastRun
        && (isLastRunOutdated() || (m_lastRun->caption.empty() && status != Status::Ok && status != Status::Failed));
}

bool Session::isLastRunOutdated() const
{
    const Target* current = m_devices.current();
    return m_lastRun
        && (m_lastRun->revision != m_document.revision()
            || (m_lastRun->caption.empty() && (!current || current->device.id != m_lastRun->target.device.id)));
}

void Session::inspect()
{
    if (!m_document.isOpen())
        return;
    const Target* current = m_devices.current();
    m_inspectionQueue.post("inspect", [this, job = m_document.snapshot(),
                                       target = current ? std::optional(*current) : std::nullopt,
                                       revision = m_document.revision()](const std::stop_token& stop) {
        const auto report = std::make_shared<Report>(
            m_inspectionPipeline.perform(Goal::Inspect, job, target ? &*target : nullptr, {stop}));
        QMetaObject::invokeMethod(this, [this, job, report, revision] {
            if (revision != m_document.revision())
                return;
            m_problem = report->outcome;
            takeSignatures(job, *report);
        });
    });
}

void Session::takeSignatures(const Job& job, const Report& report)
{
    const bool isWhole = report.programs.size() == job.workspace->programs.size();
    if (isWhole && (!report.hasSourceErrors || m_programs.empty()))
        m_programs = report.programs;
    if (isWhole || m_files.empty())
        m_files = report.files;
    m_translations = report.translations;
    m_document.dependOn(m_files);
    m_document.adoptGuesses(job, report.workspace);
    emit inspected();
}

void Session::askDrivers(std::string topic, QObject* receiver, Question ask)
{
    m_deviceQueue.post(std::move(topic),
                       [this, receiver = QPointer(receiver), ask = std::move(ask)](const std::stop_token& stop) {
                           QMetaObject::invokeMethod(this, [receiver, done = ask(stop)] {
                               if (receiver)
                                   done();
                           });
                       });
}

void Session::askImageFormats(QObject* receiver, std::function<void(const ImageFormats&)> done)
{
    if (!m_devices.current())
        return;
    askDrivers("", receiver, [target = *m_devices.current(), done = std::move(done)](const std::stop_token& stop) {
        ImageFormats formats;
        attempt([&] { formats = target.driver->ask(ipc::GetImageFormats{target.device.index}, {stop}).formats; });
        return [done, formats] { done(formats); };
    });
}

void Session::selectLaunch(std::size_t number)
{
    if (std::exchange(m_currentLaunch, number) != number)
        emit currentLaunchChanged();
}

} // namespace kiln
