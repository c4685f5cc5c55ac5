#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

// The files of a recording, which the recorder writes and Kiln reads. docs/recording.md describes the folder. A release
// must open what earlier ones wrote, so lists grow only at their ends, and records only by new types.

namespace kiln::recording {

constexpr int format = 1;

/// Names the folder for the recorder.
constexpr const char* folderVariable = "KILN_RECORDING";
constexpr std::string_view manifestName = "recording.json", countersName = "counters", dataName = "data";
constexpr std::string_view logPrefix = "process-", logSuffix = ".log";

/// A data file's name is its 128-bit hash, in hexadecimal.
using DataName = std::array<char, 32>;

/// All recorded processes map this file.
struct Counters
{
    std::atomic<std::uint64_t> launches, dataBytes;
    std::atomic<std::int64_t> wantedCaptures; ///< of the next launches
    std::atomic<std::uint32_t> processes, drivers; ///< that the recorder was loaded into, and that it found there
    std::atomic<std::uint32_t> isFull;
};

// clang-format off
#define KILN_RECORDED_FUNCTIONS(X) \
    X(capture) X(clCreateContext) X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) \
    X(clGetCommandQueueInfo) X(clReleaseCommandQueue) X(clCreateBuffer) X(clCreateBufferWithProperties) \
    X(clCreateSubBuffer) X(clCreateImage) X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) \
    X(clCreateFromGLBuffer) X(clCreateFromGLTexture) X(clCreateSampler) X(clCreateSamplerWithProperties) X(clSVMAlloc) \
    X(clSVMFree) X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) X(clBuildProgram) \
    X(clCompileProgram) X(clLinkProgram) X(clGetProgramInfo) X(clCreateKernel) X(clCreateKernelsInProgram) \
    X(clCloneKernel) X(clGetKernelInfo) X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) \
    X(clCreateUserEvent) X(clSetUserEventStatus) X(clGetEventProfilingInfo) X(clWaitForEvents) X(clFlush) X(clFinish) \
    X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) \
    X(clEnqueueFillBuffer) X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) \
    X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueFillImage) \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) X(clEnqueueMapBuffer) X(clEnqueueMapImage) \
    X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) \
    X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) X(clEnqueueSVMFree) X(clEnqueueMarkerWithWaitList) \
    X(clEnqueueBarrierWithWaitList) X(clReleaseMemObject) X(clReleaseKernel) X(clReleaseProgram) X(clReleaseEvent)

#define KILN_ENUMERATOR(name) name,
#define KILN_NAME(name) std::string_view(#name),
/// `capture` stands for the time that the recorder itself takes to capture a launch.
enum class Function : std::uint16_t { KILN_RECORDED_FUNCTIONS(KILN_ENUMERATOR) };
[[maybe_unused]] constexpr std::array functionNames{KILN_RECORDED_FUNCTIONS(KILN_NAME)};
#undef KILN_NAME
#undef KILN_ENUMERATOR
// clang-format on

/// A log is a chain of records, each a Header and then a body. A size of 0 ends it; the size is written last.
struct Header
{
    enum class Type : std::uint32_t { Padding, Process, Name, Queue, Call, Command, Times, Capture, Note };

    std::uint32_t size = 0; ///< with the header; a multiple of 8
    Type type = Type::Padding;
};

// Times are in nanoseconds. The host's are those of CLOCK_MONOTONIC. The body of a Process, a Name, a Queue and a Note
// ends with a text, which zero bytes pad. Names, queues and commands count from 0 in each log.

/// The text is the program's name.
struct ProcessRecord
{
    static constexpr Header::Type type = Header::Type::Process;
    std::uint64_t id = 0;
};

struct NameRecord
{
    static constexpr Header::Type type = Header::Type::Name;
    std::uint64_t number = 0;
};

/// The text is the device's name.
struct QueueRecord
{
    static constexpr Header::Type type = Header::Type::Queue;
    std::uint64_t isOutOfOrder = 0;
};

constexpr std::uint32_t noName = UINT32_MAX;

struct CallRecord
{
    static constexpr Header::Type type = Header::Type::Call;
    std::int64_t start = 0, end = 0;
    std::int32_t error = 0;
    std::uint32_t name = noName; ///< of the kernel, or the hash of what is built
    Function function = Function::capture;
    std::uint16_t isBlocking = 0;
    std::uint32_t argument = 0; ///< the position that clSetKernelArg got
};

/// A call that queued a command.
struct CommandRecord
{
    static constexpr Header::Type type = Header::Type::Command;
    CallRecord call;
    std::uint32_t queue = 0;
    std::uint16_t dimensions = 0, isSlowed = 0;
    std::uint64_t amount = 0; ///< a transfer's bytes, or a launch's index among those of all processes
    std::array<std::uint64_t, 3> global{};
    std::array<std::uint32_t, 3> local{}; ///< 0 if the driver chooses
    std::uint32_t ordinal = 0; ///< among this process's launches of the kernel
};

/// On the device's clock; all 0 if the driver does not tell them.
struct TimesRecord
{
    static constexpr Header::Type type = Header::Type::Times;
    std::uint32_t command = 0;
    std::int32_t status = 0; ///< negative if the command failed
    std::int64_t queued = 0, submitted = 0, started = 0, ended = 0;
};

/// Names a launch's description, in JSON. A later one, with the outputs, replaces it.
struct CaptureRecord
{
    static constexpr Header::Type type = Header::Type::Capture;
    std::uint64_t command = 0;
    DataName description{};
};

struct NoteRecord
{
    static constexpr Header::Type type = Header::Type::Note;
    std::int64_t time = 0;
};

static_assert(sizeof(CallRecord) == 32 && sizeof(CommandRecord) == 88 && sizeof(TimesRecord) == 40);

} // namespace kiln::recording
