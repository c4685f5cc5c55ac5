#pragma once

#include "core/model/recording_format.h"
#include "core/model/results.h"

#include <filesystem>
#include <stop_token>

namespace kiln {

struct RecordedLaunch
{
    static constexpr std::uint32_t noEvent = UINT32_MAX;

    std::uint64_t index = 0; ///< among the launches of all processes
    std::uint32_t kernel = 0; ///< in Recording::kernels
    std::uint32_t ordinal = 0; ///< among its process's launches of that kernel
    std::uint32_t event = noEvent; ///< in the timeline; none if the launch was not seen to finish
    std::uint32_t capture = 0; ///< 1 more than its position in Recording::captures; 0 if it was not captured
    bool isSlowed = false; ///< the recorder waited for the queue around it
    std::uint8_t dimensions = 0;
    std::array<std::uint64_t, 3> global{};
    std::array<std::uint32_t, 3> local{};

    Shape globalSize() const { return {global.begin(), global.begin() + dimensions}; }
    /// Empty if the driver chose it.
    Shape localSize() const { return {local.begin(), local.begin() + (local[0] > 0 ? dimensions : 0)}; }
};

struct RecordedKernel
{
    std::string name;
    std::uint64_t launches = 0, captured = 0;
    std::int64_t total = 0; ///< nanoseconds
    double median = 0; ///< of the launches that no capture has slowed, if there are any
};

/// Calls that failed in the same way.
struct FailedCall
{
    std::string function;
    std::string subject; ///< "saxpy, argument 2"; may be empty
    int error = 0;
    std::uint64_t count = 0;
    std::int64_t firstTime = 0;

    std::string text() const;
};

/// Something that wastes the application's time.
struct RecordingHint
{
    std::string kind; ///< "blocking_reads", "idle_device", "repeated_builds" or "tiny_launches"
    std::string message;
    std::int64_t cost = 0; ///< nanoseconds
};

/// What a recording's folder holds, up to now. Times count from the first call.
struct Recording
{
    std::filesystem::path folder;
    std::vector<std::string> command;
    std::string workingFolder;
    std::vector<std::string> replaced; ///< the kernels that were to be replaced
    std::optional<int> exitStatus; ///< absent while it runs, or if Kiln was killed
    std::vector<std::string> devices;
    RunResult timeline;
    std::vector<std::uint64_t> amounts; ///< for each event: a transfer's bytes, or a launch's index
    std::vector<RecordedLaunch> launches; ///< by index
    std::vector<std::string> captures; ///< the names of their descriptions
    std::vector<RecordedKernel> kernels; ///< the longest in total first
    std::vector<FailedCall> failures;
    std::vector<RecordingHint> hints; ///< the costliest first
    std::vector<std::string> notes;

    /// Null if there is none.
    const RecordedLaunch* launchAt(std::uint64_t index) const;
    const Event* eventOf(const RecordedLaunch& launch) const
    {
        return launch.event == RecordedLaunch::noEvent ? nullptr : &timeline.events[launch.event];
    }
    /// Whether an edited kernel really took this one's place.
    bool hasReplaced(const std::string& kernel) const;
    /// "1,204 launches of 3 kernels took 2.1 s on the device; 3 captured."
    std::string summary() const;
};

bool isRecording(const std::filesystem::path& folder);
/// A folder that is no recording, or a damaged one, is an Error.
Recording readRecording(const std::filesystem::path& folder, const std::stop_token& stop = {});

} // namespace kiln
