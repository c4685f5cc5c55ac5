#pragma once

#include "core/pipeline/finished_run.h"
#include "core/session/delay.h"
#include "core/session/document.h"
#include "core/session/task_runner.h"
#include "core/tools/recording/record.h"
#include "core/tools/recording/recording_comparison.h"

#include <atomic>

namespace kiln {

/// Records an application, follows its recording as it grows, and makes workspaces of its launches. It has threads of
/// its own, so the user can work on a kernel meanwhile.
class RecordingController : public QObject
{
    Q_OBJECT

public:
    struct Application
    {
        RecordingSetup setup;
        Host host;
    };

    explicit RecordingController(Document& document);

    void record(Application application);
    /// Shows a recording, and runs nothing.
    void open(const std::filesystem::path& folder);
    void stop() { m_recordTask.stop(); }
    void captureNext(std::uint32_t launches) { *m_wantedCaptures += launches; }

    /// Absent for a recording that was only opened, until the user has confirmed its command with setApplication().
    const std::optional<Application>& application() const { return m_application; }
    void setApplication(Application application) { m_application = std::move(application); }

    bool areCaptured(std::uint64_t first, std::uint64_t last) const;
    /// Leads to workspaceMade(). Launches that were not captured need application(), which then runs again.
    void openLaunches(std::uint64_t first, std::uint64_t last);
    /// The recording's kernels that the open document launches.
    std::vector<std::string> editedKernels() const;
    /// Runs application() with those in place of its own, and compares that with the last recording without edits.
    void recordEdited();

    bool isRunning() const { return m_recordTask.isActive(); }
    /// Both are null until a recording has been read.
    const std::shared_ptr<const Recording>& recording() const { return m_shown.recording; }
    const std::shared_ptr<const FinishedRun>& timeline() const { return m_shown.timeline; }
    const std::vector<KernelChange>& changes() const { return m_changes; }

signals:
    void began();
    void changed();
    void printed(const QByteArray& text);
    void failed(const QString& message);
    void workspaceMade(const QString& path, const QStringList& warnings);

private:
    struct Reading
    {
        std::shared_ptr<const Recording> recording;
        std::shared_ptr<const FinishedRun> timeline;
        std::optional<RecordingDigest> digest; ///< once it has ended
        std::chrono::milliseconds time{0};
    };
    /// The launches to open once they are captured: a kernel's by its ordinal, or a range.
    using Awaited = std::optional<CaptureChoice>;

    void start(RecordingSetup setup, Awaited awaited = {});
    void reset(std::filesystem::path folder);
    void read();
    void take(Reading reading);
    void openAwaited();
    void import(std::uint64_t first, std::uint64_t last);

    Document& m_document;
    std::optional<Application> m_application;
    std::filesystem::path m_folder;
    Reading m_shown;
    std::optional<RecordingDigest> m_baseline;
    std::vector<KernelChange> m_changes;
    Awaited m_awaited;
    std::shared_ptr<std::atomic<std::uint32_t>> m_wantedCaptures = std::make_shared<std::atomic<std::uint32_t>>(0);
    Delay m_readDelay;
    TaskRunner m_recorder, m_reader;
    Task m_recordTask, m_readTask, m_importTask;
};

} // namespace kiln
