#pragma once

#include "core/model/machine.h"
#include "core/model/recording_setup.h"
#include "core/sources/job.h"

#include <functional>
#include <stop_token>

namespace kiln {

struct RecordRequest
{
    RecordingSetup setup;
    std::filesystem::path output; ///< the recording's folder, on this machine
    Host host{};
    bool sharesStreams = false; ///< on this machine, the application gets Kiln's own input and output
};

/// The functions are called on the thread that records, and may be empty.
struct RecordControl
{
    std::stop_token stop; ///< asks the application to end, and kills it if it has not after a moment
    std::function<void(const RecordingProgress&)> onProgress; ///< several times a second, unless it shares the streams
    std::function<std::uint32_t()> takeWantedCaptures;
};

/// Runs the application to its end, and returns its exit status as a shell would.
int record(const RecordRequest& request, const RecordControl& control);

/// The program of a source file or a workspace that has the kernel, as one text.
Replacement replacementFrom(const Job& job, const std::string& kernel);

} // namespace kiln
