#include "core/session/recording_controller.h"

#include "core/model/text.h"
#include "core/os/files.h"
#include "core/tools/importing/import.h"

#include <QDateTime>
#include <QStandardPaths>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t keptRecordings = 5;
constexpr std::chrono::milliseconds shortestReadDelay{300};

fs::path userFolder(const char* name)
{
    return fs::path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) / "kiln"
         / name;
}

void removeOldRecordings()
{
    std::vector<fs::path> all = os::entriesOf(userFolder("recordings"));
    std::erase_if(all, [](const fs::path& folder) {
        return !isRecording(folder) || !std::isdigit(folder.filename().string().front());
    });
    for (std::size_t i = 0; i + keptRecordings <= all.size(); ++i)
        fs::remove_all(all[i]);
}

std::string describeRecorded(const Recording& recording, std::uint32_t position)
{
    const Event& event = recording.timeline.events.at(position);
    const EventLabel& label = recording.timeline.labels[event.label];
    const std::uint64_t amount = recording.amounts[position];
    const RecordedLaunch* launch = label.kind == EventKind::Kernel ? recording.launchAt(amount) : nullptr;
    if (!launch)
        return amount == 0
                 ? label.queue
                 : fmt::format("{} at {}, on {}", formatBytes(amount),
                               formatRate(static_cast<double>(amount)
                                              / static_cast<double>(std::max<std::int64_t>(event.duration(), 1)),
                                          "GB/s"),
                               label.queue);
    const Shape local = launch->localSize();
    return fmt::format(
        "Launch {}, on {}\nglobal {}{}{}", launch->index, label.queue, fmt::join(launch->globalSize(), " × "),
        local.empty() ? "" : fmt::format(", local {}", fmt::join(local, " × ")),
        launch->isSlowed ? "\nA capture waited for the queue before and after it, which can change its time." : "");
}

} // namespace

RecordingController::RecordingController(Document& document)
    : m_document(document)
{
    connect(&m_readDelay, &QTimer::timeout, this, &RecordingController::read);
}

void RecordingController::reset(fs::path folder)
{
    m_recordTask.cancel();
    m_readTask.cancel();
    m_readDelay.stop();
    m_folder = std::move(folder);
    m_shown = {};
    m_changes.clear();
    m_awaited.reset();
    *m_wantedCaptures = 0;
}

void RecordingController::open(const fs::path& folder)
{
    reset(folder);
    m_application.reset();
    m_baseline.reset();
    read();
    emit began();
    emit changed();
}

void RecordingController::record(Application application)
{
    m_application = std::move(application);
    m_baseline.reset();
    start(m_application->setup);
}

void RecordingController::start(RecordingSetup setup, Awaited awaited)
{
    const std::string time = QDateTime::currentDateTime().toString("yyyy-MM-dd-HHmmss-zzz").toStdString();
    reset(userFolder("recordings") / fmt::format("{}-{}", time, fs::path(setup.command.at(0)).filename().string()));
    m_awaited = std::move(awaited);
    const auto onProgress = [this](const std::string& text) {
        if (!text.empty())
            emit printed(QByteArray::fromStdString(text));
        if (!m_readDelay.isActive() && !m_readTask.isActive())
            m_readDelay.start(std::max(shortestReadDelay, 5 * m_shown.time));
    };
    const auto work = [=, request = RecordRequest{std::move(setup), m_folder, m_application->host},
                       wanted = m_wantedCaptures](const TaskContext& task) {
        attempt(removeOldRecordings);
        const auto tell = [tellUi = task.onUiThread(onProgress),
                           printed = std::size_t{0}](const RecordingProgress& progress) mutable {
            const std::string text = printed > limits::outputBytes ? "" : progress.output + progress.errors;
            printed += text.size();
            tellUi(!text.empty() && printed > limits::outputBytes ? text + "\n" + outputCutNotice() + "\n" : text);
        };
        kiln::record(request, {task.stop(), tell, [&] { return wanted->exchange(0); }});
    };
    m_recordTask = m_recorder.run(work, [this](const Outcome& outcome) {
        m_recordTask.cancel();
        m_readDelay.stop();
        if (!outcome.ok())
            emit failed(QString::fromStdString(outcome.text()));
        if (outcome.ok() || m_shown.recording)
            read();
        emit changed();
    });
    emit began();
    emit changed();
}

void RecordingController::read()
{
    const auto work = [folder = m_folder, hasEnded = !isRunning()](const TaskContext& task) {
        const auto start = std::chrono::steady_clock::now();
        const auto recording = std::make_shared<Recording>(readRecording(folder, task.stop()));
        const auto timeline = std::make_shared<FinishedRun>();
        timeline->result.labels = recording->timeline.labels;
        timeline->result.events = recording->timeline.events;
        timeline->result.host = std::move(recording->timeline.host);
        timeline->target.device.name = fmt::format("{}", fmt::join(recording->devices, ", "));
        timeline->describeRecorded = [recording](std::uint32_t position) {
            return describeRecorded(*recording, position);
        };
        return Reading{recording, timeline, hasEnded ? std::optional(digestOf(*recording)) : std::nullopt,
                       std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start)};
    };
    m_readTask = m_reader.run(work, [this](Reading&& reading, const Outcome& outcome) {
        if (outcome.ok())
            take(std::move(reading));
        else if (!isRunning())
            emit failed(QString::fromStdString(outcome.text()));
    });
}

void RecordingController::take(Reading reading)
{
    const auto sizeOf = [](const Reading& of) {
        return of.timeline
                 ? of.timeline->result.events.size() + of.timeline->result.host.size() + of.recording->notes.size()
                 : 0;
    };
    if (!reading.digest && m_shown.recording && sizeOf(reading) == sizeOf(m_shown))
        return;
    std::swap(m_shown, reading);
    m_reader.post([old = std::move(reading)](const std::stop_token&) {}); // Freeing it takes longer than a frame.
    if (m_shown.digest && m_shown.recording->replaced.empty())
        m_baseline = m_shown.digest;
    else if (m_shown.digest && m_baseline)
        m_changes = compareRecordings(*m_baseline, *m_shown.digest);
    emit changed();
    openAwaited();
}

bool RecordingController::areCaptured(std::uint64_t first, std::uint64_t last) const
{
    for (std::uint64_t index = first; index <= last; ++index) {
        const RecordedLaunch* launch = recording() ? recording()->launchAt(index) : nullptr;
        // Its outputs come before its times.
        if (!launch || launch->capture == 0 || (!m_shown.digest && !recording()->eventOf(*launch)))
            return false;
    }
    return true;
}

void RecordingController::openLaunches(std::uint64_t first, std::uint64_t last)
{
    if (areCaptured(first, last))
        return import(first, last);
    const RecordedLaunch* launch = recording() ? recording()->launchAt(first) : nullptr;
    if (!launch || !m_application)
        return;
    // A kernel's own count does not depend on how threads and processes take turns.
    const CaptureChoice choice = first == last ? CaptureChoice{recording()->kernels[launch->kernel].name, false,
                                                               launch->ordinal, launch->ordinal}
                                               : CaptureChoice{{}, false, first, last};
    m_application->setup.captures.push_back(choice);
    start(m_application->setup, choice);
}

void RecordingController::openAwaited()
{
    if (!m_awaited)
        return;
    std::uint64_t first = m_awaited->first, last = m_awaited->last;
    if (!m_awaited->kernel.empty()) {
        const auto launch = std::ranges::find_if(recording()->launches, [&](const RecordedLaunch& other) {
            return other.ordinal == first && recording()->kernels[other.kernel].name == m_awaited->kernel;
        });
        first = last = launch == recording()->launches.end() ? UINT64_MAX : launch->index;
    }
    if (areCaptured(first, last))
        import(first, last);
    else if (m_shown.digest)
        emit failed(tr("The launch was not captured this time. The application may have taken another course; see the "
                       "notes under Hints."));
    else
        return;
    m_awaited.reset();
}

void RecordingController::import(std::uint64_t first, std::uint64_t last)
{
    const std::string kernel = recording()->kernels[recording()->launchAt(first)->kernel].name;
    const auto work = [=, from = m_folder](const TaskContext& task) {
        const std::string name = isIdentifier(kernel) ? kernel : "launch";
        fs::path folder = userFolder("launches") / name;
        for (int number = 2; fs::exists(folder); ++number)
            folder.replace_filename(fmt::format("{}-{}", name, number));
        fs::path workspace = folder / (name + ".kiln");
        ExchangeResult made = importWorkspace(from, workspace, false, {}, {task.stop()}, {{first, last}});
        return std::pair(std::move(workspace), std::move(made.warnings));
    };
    m_importTask =
        m_reader.run(work, [this](const std::pair<fs::path, std::vector<std::string>>& made, const Outcome& outcome) {
            if (!outcome.ok())
                return emit failed(QString::fromStdString(outcome.text()));
            QStringList warnings;
            std::ranges::transform(made.second, std::back_inserter(warnings), QString::fromStdString);
            emit workspaceMade(QString::fromStdString(made.first), warnings);
        });
}

std::vector<std::string> RecordingController::editedKernels() const
{
    std::vector<std::string> kernels;
    if (!m_document.isOpen() || !recording())
        return kernels;
    for (const LaunchEntry& entry : launchesOf(m_document.workspace())) {
        if (findNamed(recording()->kernels, entry.launch->kernel) && !contains(kernels, entry.launch->kernel))
            kernels.push_back(entry.launch->kernel);
    }
    return kernels;
}

void RecordingController::recordEdited()
{
    if (!m_application)
        return;
    RecordingSetup setup = m_application->setup;
    const Outcome outcome = attempt([&] {
        for (const std::string& kernel : editedKernels())
            setup.replacements.push_back(replacementFrom(m_document.snapshot(), kernel));
    });
    outcome.ok() ? start(std::move(setup)) : emit failed(QString::fromStdString(outcome.text()));
}

} // namespace kiln
