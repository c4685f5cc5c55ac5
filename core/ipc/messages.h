#pragma once

#include "core/ipc/language_messages.h"
#include "core/model/error.h"
#include "core/model/machine.h"
#include "core/model/peaks.h"
#include "core/model/program.h"
#include "core/model/recording_setup.h"
#include "core/model/replay.h"
#include "core/model/results.h"
#include "core/model/scanning.h"
#include "core/model/stepping.h"
#include "core/model/trial.h"

#include <map>

// A request gets any number of notices and then one reply: its Reply type, or an Outcome when it fails. All fields of
// a message travel without being listed, and vetting.cpp must say how each reply and notice is checked.

namespace kiln::ipc {

/// Goes up with any change to a message or a type inside one.
constexpr std::uint16_t protocolVersion = 17;

/// Loads no driver.
struct FindDrivers
{
    using Reply = Survey;
};

struct PlatformList
{
    std::vector<PlatformInfo> platforms;
};

/// Makes this worker the given driver's, for life.
struct LoadDriver
{
    using Reply = PlatformList;
    std::string library;
    std::map<std::uint32_t, Partition> partitions{}; ///< by device index
};

/// The program stays resident under `name`, and is not built again while its units are the same.
struct Build
{
    using Reply = DriverBuild;
    std::uint32_t device = 0;
    std::string name;
    BuildUnits units;
};

struct ProgramBinary
{
    std::string bytes;
};

/// Asks for what the driver made of a resident program.
struct GetBinary
{
    using Reply = ProgramBinary;
    std::uint32_t device = 0;
    std::string name;
};

struct ProbeValues
{
    std::vector<std::uint64_t> values;
};

/// Builds a program, runs one work-item of a kernel that fills `count` ulongs, and leaves nothing resident.
struct RunProbe
{
    using Reply = ProbeValues;
    std::uint32_t device = 0;
    BuildUnits units;
    std::string kernel;
    std::uint64_t count = 0;
};

struct ImageFormatList
{
    ImageFormats formats;
};

/// Not a part of DeviceInfo, since the answer takes a context, which costs a GPU time and memory.
struct GetImageFormats
{
    using Reply = ImageFormatList;
    std::uint32_t device = 0;
};

struct PropertyList
{
    std::vector<Property> properties;
};

/// Those that take a context or a build, which a driver's first answer must not wait for.
struct GetProperties
{
    using Reply = PropertyList;
    std::uint32_t device = 0;
};

struct ObjectList
{
    std::vector<LiveObject> objects;
};

struct GetObjects
{
    using Reply = ObjectList;
    std::uint32_t device = 0;
};

/// Its notices are PeakProgress.
struct MeasurePeaks
{
    using Reply = Peaks;
    std::uint32_t device = 0;
};

struct ArrayKeys
{
    std::vector<std::string> keys;
};

/// Drops all other arrays. The reply lists those that have yet to be sent.
struct KeepArrays
{
    using Reply = ArrayKeys;
    std::vector<std::string> keys;
};

/// Appends to an array.
struct PutArray
{
    using Reply = Done;
    std::string key;
    std::uint64_t totalBytes = 0;
    Bytes bytes;
};

/// In place of PutArray, for shared memory on the worker's own machine.
struct MapArray
{
    using Reply = Done;
    std::string key, path;
};

struct Run
{
    using Reply = RunResult;
    std::uint32_t device = 0;
    std::uint64_t id = 0;
    Plan plan;
    bool stepwise = false; ///< announce and await each launch, to find the one that crashes
    bool isInteractive = false; ///< keep generated inputs for the next run, and the last run's outputs for this one
    std::optional<Sampling> sampling;
    bool isGuarded = false;
    bool keepsInputs = false; ///< as isInteractive does
};

/// Its notices are RunProgress. Buffers that are the same as the last trial's stay on the device.
struct RunTrial
{
    using Reply = TrialResult;
    std::uint32_t device = 0;
    Trial trial;
};

struct LocalSizeList
{
    std::vector<Shape> sizes;
};

/// Asks which local sizes the driver chooses when a launch has none.
struct GetLocalSizes
{
    using Reply = LocalSizeList;
    std::uint32_t device = 0;
    std::vector<Shape> globalSizes;
};

/// Starts a run that goes on only as far as it is told to. Its data can be scanned while it is stopped.
struct BeginSteps
{
    using Reply = Done;
    std::uint32_t device = 0;
    std::uint64_t id = 0;
    StepSetup setup;
};

/// Its notices are RunProgress and, from instrumented kernels, StepProgress.
struct Advance
{
    using Reply = StopReport;
    StopCondition condition;
};

struct GetSteppedResult
{
    using Reply = RunResult;
    bool wantsEvents = true;
};

/// In place of Advance: goes to the moment after this many commands, in either direction. The data get a new id.
struct Seek
{
    using Reply = RunResult;
    std::uint64_t position = 0, id = 0;
    bool dropsProbes = false;
};

/// These two go to a launch as Seek does, and run an instrumented copy in its place.
struct TraceLaunch
{
    using Reply = TraceRecord;
    ReplayedLaunch launch;
    TraceRequest request;
};

struct ProbeLaunch
{
    using Reply = ProbeResult;
    ReplayedLaunch launch;
    ProbeRequest request;
};

/// Works on a query about a run's data for some milliseconds. The worker keeps the scan's state until it ends.
struct ScanSlice
{
    using Reply = ScanState;
    std::uint64_t run = 0;
    std::uint64_t id = 0; ///< of the scan
    std::shared_ptr<AnyQuery> query; ///< only in its first slice
    SummaryPath path = SummaryPath::Automatic;
    std::vector<std::uint64_t> dropped; ///< other scans, which nobody wants any more
};

/// A notice with what kernels printed.
struct Output
{
    std::string text;
    bool cut = false; ///< the limit was reached, and nothing more follows
    std::string assertion{}; ///< the report of one that failed, which ends the request; see parseAssertion()
};

/// Starts an application with the recorder, in a temporary folder. The worker records one at a time.
struct StartRecording
{
    using Reply = Done;
    RecordingSetup setup;
};

struct FollowRecording
{
    using Reply = RecordingProgress;
    std::uint32_t captures = 0; ///< more of the next launches
    bool stops = false;
};

using Message =
    std::variant<Outcome, Done, Output, RunProgress, FindDrivers, Survey, LoadDriver, PlatformList, Build, DriverBuild,
                 KeepArrays, ArrayKeys, PutArray, Run, RunResult, ScanSlice, ScanState, GetBinary, ProgramBinary,
                 RunProbe, ProbeValues, GetImageFormats, ImageFormatList, GetProperties, PropertyList, GetObjects,
                 ObjectList, MeasurePeaks, Peaks, PeakProgress, GetLocalSizes, LocalSizeList, BeginSteps, Advance,
                 StopReport, StepProgress, GetSteppedResult, Seek, TraceLaunch, TraceRecord, ProbeLaunch, ProbeResult,
                 RunTrial, TrialResult, StartRecording, FollowRecording, RecordingProgress, MapArray,
                 KILN_LANGUAGE_MESSAGES>;

template<typename T>
concept IsRequest = requires { typename T::Reply; };

template<typename T>
concept IsWorkerRequest = IsRequest<T> && !IsLanguageRequest<T>;

inline bool isNotice(const Message& message)
{
    return std::holds_alternative<Output>(message) || std::holds_alternative<RunProgress>(message)
        || std::holds_alternative<PeakProgress>(message) || std::holds_alternative<StepProgress>(message);
}

} // namespace kiln::ipc
