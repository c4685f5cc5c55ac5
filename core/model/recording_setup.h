#pragma once

#include "core/model/limits.h"
#include "core/model/types.h"

// What a recording is asked for, and what travels between a worker that records and Kiln.

namespace kiln {

/// The launches from `first` to `last`, counted from 0: of one kernel, of each kernel, or else among all launches.
struct CaptureChoice
{
    std::string kernel;
    bool isOfEachKernel = false;
    std::uint64_t first = 0, last = UINT64_MAX;

    bool operator==(const CaptureChoice&) const = default;
};

/// "first", "all", "KERNEL", "KERNEL:N", "KERNEL:N-M", "N" or "N-M"; anything else is an Error.
CaptureChoice parseCaptureChoice(std::string_view text);
/// "N" or "N-M"; anything else is an Error.
std::pair<std::uint64_t, std::uint64_t> parseLaunchRange(std::string_view text);

struct Replacement
{
    std::string kernel;
    std::string source; ///< with its headers in it
};

struct RecordingSetup
{
    std::vector<std::string> command;
    std::string folder{}; ///< the working folder; empty for Kiln's own, or the home folder on another machine
    std::vector<std::string> environment{}; ///< NAME=VALUE
    std::vector<CaptureChoice> captures{};
    std::uint64_t budget = limits::captureBytes;
    std::vector<Replacement> replacements{};
};

/// Bytes of one of a recording's files.
struct RecordingPiece
{
    std::string name; ///< relative to the recording
    std::uint64_t offset = 0;
    std::string bytes;
};

/// What has happened since the last report.
struct RecordingProgress
{
    std::string output, errors; ///< the application's
    std::vector<RecordingPiece> pieces{};
    bool hasMorePieces = false;
    std::optional<std::int32_t> exitStatus{}; ///< once it has ended, as a shell gives it
};

} // namespace kiln
