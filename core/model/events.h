#pragma once

#include "core/model/step_path.h"

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// What happened in a run, and when. All times are on one clock, in nanoseconds from the moment that the work began.

namespace kiln {

enum class EventKind { Write, Kernel, Read, Copy, Fill, Barrier, Marker, Signal, Map, Unmap };

constexpr std::string_view eventKindName(EventKind kind)
{
    switch (kind) {
    case EventKind::Write: return "write";
    case EventKind::Kernel: return "kernel";
    case EventKind::Read: return "read";
    case EventKind::Copy: return "copy";
    case EventKind::Fill: return "fill";
    case EventKind::Barrier: return "barrier";
    case EventKind::Marker: return "marker";
    case EventKind::Signal: return "signal";
    case EventKind::Map: return "map";
    case EventKind::Unmap: return "unmap";
    }
    return {};
}

std::string titleOf(EventKind kind, const std::string& name); ///< "saxpy", "write x", "barrier"

constexpr bool isTransfer(EventKind kind)
{
    switch (kind) {
    case EventKind::Write:
    case EventKind::Read:
    case EventKind::Copy:
    case EventKind::Fill:
    case EventKind::Map:
    case EventKind::Unmap: return true;
    case EventKind::Kernel:
    case EventKind::Barrier:
    case EventKind::Marker:
    case EventKind::Signal: break;
    }
    return false;
}

/// A fence waits for its list, or for its whole queue if it has none.
constexpr bool isFence(EventKind kind)
{
    return kind == EventKind::Barrier || kind == EventKind::Marker;
}

/// What the events of one step have in common.
struct EventLabel
{
    EventKind kind = EventKind::Kernel;
    std::string name; ///< the kernel's, the buffer's, "a → b" for a copy, the user event's, or the step's id
    std::string queue; ///< empty for a signal, which the host gives
    std::uint64_t bytes = 0; ///< that one event moves; 0 if that is unknown or varies
    std::uint64_t flops = 0; ///< likewise
    StepPath path; ///< of the step; empty for Kiln's own transfers before and after the steps
    std::vector<std::uint32_t> after; ///< the labels that it waits for
    bool isRecorded = false; ///< an application's commands count as steps, and have no path

    bool isStep() const { return isRecorded || !path.empty(); }
    bool isTimedStep() const { return isStep() && (kind == EventKind::Kernel || isTransfer(kind)); }
};

/// One command. A signal's four times are the same.
struct Event
{
    std::int64_t queued = 0, submitted = 0, started = 0, ended = 0;
    std::uint32_t label = 0; ///< a launch's label has the launch's number
    std::uint32_t turn = 0; ///< how many times its step had run before

    std::int64_t duration() const { return ended - started; }
};

/// The positions of the events that one was told to wait for. `events` are in the order that they were queued.
std::vector<std::size_t> awaitedBy(std::size_t event, std::span<const Event> events,
                                   std::span<const EventLabel> labels);

/// From the first start to the last end of the steps' launches and transfers; negative if there are none.
std::int64_t spanOfSteps(std::span<const Event> events, std::span<const EventLabel> labels);

/// The part of that span in which the device stood idle while the driver compiled or loaded the next kernel. PoCL does
/// so at a kernel's first launch with each local size.
std::int64_t compilingTime(std::span<const Event> events, std::span<const EventLabel> labels);

/// A span of time that the host spent on one activity.
struct HostSpan
{
    enum class Kind { Build, Plan, Generate, Enqueue, Wait, Check, Call, Capture };

    Kind kind = Kind::Build;
    std::int64_t start = 0, end = 0;
    std::string name; ///< of a buffer, where it is about one
};

constexpr std::string_view hostKindName(HostSpan::Kind kind)
{
    constexpr std::array names{"build", "plan", "generate", "enqueue", "wait", "check", "call", "capture"};
    return names.at(static_cast<std::size_t>(kind));
}

} // namespace kiln
