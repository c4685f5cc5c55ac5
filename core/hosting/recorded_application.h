#pragma once

#include "core/model/recording_setup.h"
#include "core/os/application.h"
#include "core/os/mapped_file.h"
#include "core/os/temporary_folder.h"

#include <map>
#include <memory>

namespace kiln {

/// Refuses a folder that has anything but a recording in it.
void checkRecordingFolder(const std::filesystem::path& folder);
/// Makes an empty recording that only the user can read, in place of any older one.
void prepareRecordingFolder(const std::filesystem::path& folder);

/// An application that runs with the recorder, on this machine.
class RecordedApplication
{
public:
    /// `folder` comes from prepareRecordingFolder().
    RecordedApplication(const RecordingSetup& setup, const std::filesystem::path& folder,
                        os::Application::Streams streams);

    /// Waits at most that long for news. The progress has no pieces.
    RecordingProgress wait(std::chrono::milliseconds limit);
    void captureNext(std::uint32_t launches);
    void stop() { m_application->stop(); }

    /// Adds the parts of the recording's files that earlier calls have not, up to some megabytes.
    void addNewPieces(RecordingProgress& progress);

private:
    void writeManifest() const;
    std::vector<std::string> environment();
    std::string recorderPath();

    RecordingSetup m_setup;
    std::filesystem::path m_folder, m_sourceCache;
    std::optional<os::MappedFile> m_counters;
    std::optional<os::TemporaryFolder> m_linkFolder;
    std::optional<os::Application> m_application;
    std::optional<std::int32_t> m_exitStatus;
    std::map<std::string, std::uint64_t> m_sent; ///< bytes, by file
    bool m_hasSentManifest = false;
};

/// The length of the whole records that a log has from `start` on, with those before.
std::uint64_t endOfRecords(std::span<const std::byte> log, std::uint64_t start);

/// Whether a recording can have a log or a data file of this relative name.
bool isLogName(std::string_view name);
bool isDataName(std::string_view name);

} // namespace kiln
