#pragma once

#include "core/hosting/recorded_application.h"

namespace kiln {

/// A recording for another machine, which gets its files piece by piece.
class WorkerRecording
{
public:
    explicit WorkerRecording(const RecordingSetup& setup)
        : m_folder(emptiedTemporaryFolder(), prefix)
    {
        prepareRecordingFolder(m_folder.path() / "recording");
        m_application.emplace(setup, m_folder.path() / "recording", os::Application::Streams::Relayed);
    }

    RecordingProgress follow(std::uint32_t captures, bool stops)
    {
        m_application->captureNext(captures);
        if (stops)
            m_application->stop();
        RecordingProgress progress = m_application->wait(std::chrono::milliseconds(m_isBehind ? 0 : 200));
        m_application->addNewPieces(progress);
        m_isBehind = progress.hasMorePieces;
        return progress;
    }

private:
    static constexpr std::string_view prefix = "kiln-recording-";

    static std::filesystem::path emptiedTemporaryFolder()
    {
        os::TemporaryFolder::removeAbandoned(std::filesystem::temp_directory_path(), prefix);
        return std::filesystem::temp_directory_path();
    }

    os::TemporaryFolder m_folder;
    std::optional<RecordedApplication> m_application;
    bool m_isBehind = false;
};

} // namespace kiln
