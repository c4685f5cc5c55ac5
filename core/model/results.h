#pragma once

#include "core/model/plan.h"

namespace kiln {

enum class EventKind { Write, Kernel, Read };

constexpr std::string_view eventKindName(EventKind kind)
{
    return kind == EventKind::Kernel ? "kernel" : kind == EventKind::Write ? "write" : "read";
}

/// What a number of events have in common.
struct EventLabel
{
    EventKind kind = EventKind::Kernel;
    std::string name; ///< the kernel's or the buffer's
    std::string queue;
    std::uint64_t bytes = 0; ///< of one transfer
};

/// One command on the device's clock, in nanoseconds from the moment that the run's first command was queued.
struct Event
{
    std::int64_t queued = 0, submitted = 0, started = 0, ended = 0;
    std::uint64_t label = 0; ///< a launch's label has the launch's number

    std::int64_t duration() const { return ended - started; }
};

struct CheckResult
{
    std::string buffer;
    std::uint64_t count = 0;
    std::uint64_t mismatches = 0; ///< in elements
    std::uint64_t firstIndex = 0;
    std::string actual, expected; ///< at the first mismatch

    bool passed() const { return mismatches == 0; }
};

/// Over every number in a buffer. The first four are of its finite numbers, and NaN when it has none.
struct Statistics
{
    Number min, max;
    double mean = 0, deviation = 0;
    std::uint64_t nan = 0, infinite = 0, zero = 0;
};

/// A buffer after a run, under the name that it has then. Its contents stay in the worker.
struct BufferResult
{
    BufferLayout layout;
    bool isOutput = false;
    Bytes head; ///< an output's first elements, so that there is something to show at once
    bool hasPrevious = false; ///< the worker also holds it as the run before left it, with the same layout
};

struct RunResult
{
    std::uint64_t id = 0; ///< names this run in requests for its data
    std::vector<EventLabel> labels;
    std::vector<Event> events; ///< in the order that they were queued
    std::vector<BufferResult> buffers;
    std::vector<CheckResult> checks;
    std::uint64_t generatedBytes = 0; ///< of inputs and expected values that had to be computed for this run
};

/// Where a run stands.
struct RunProgress
{
    enum class Phase { Writing, Launching, Reading };

    Phase phase = Phase::Writing;
    std::optional<std::uint32_t> launch; ///< the oldest one that has not finished
    std::uint64_t finished = 0; ///< launches so far

    bool operator==(const RunProgress&) const = default;
};

/// The time that a launch took, over all its turns.
struct LaunchTime
{
    std::uint64_t count = 0;
    std::int64_t total = 0, median = 0, shortest = 0, longest = 0;
};

/// By launch number.
std::vector<LaunchTime> launchTimes(const RunResult& result);

/// "y: 10 of 1,000 elements differ; the first is [990], which is 1981 and should be 0."
std::string describe(const CheckResult& check);

/// A statistic: an integer in full, anything else to seven digits.
std::string formatFigure(const Number& figure);

/// What follows printf output that reached the limit.
std::string outputCutNotice();

} // namespace kiln
