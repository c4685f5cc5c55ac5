#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// What happened in a run, and when. All times are on one clock, in nanoseconds from the moment that the work began.

namespace kiln {

enum class EventKind { Write, Kernel, Read, Copy, Fill, Barrier, Marker, Signal };

constexpr std::string_view eventKindName(EventKind kind)
{
    constexpr std::array names{"write", "kernel", "read", "copy", "fill", "barrier", "marker", "signal"};
    return names.at(static_cast<std::size_t>(kind));
}

constexpr bool isTransfer(EventKind kind)
{
    return kind == EventKind::Write || kind == EventKind::Read || kind == EventKind::Copy || kind == EventKind::Fill;
}

/// What the events of one step have in common.
struct EventLabel
{
    EventKind kind = EventKind::Kernel;
    std::string name; ///< the kernel's, the buffer's, "a → b" for a copy, the user event's, or the step's id
    std::string queue; ///< empty for a signal, which the host gives
    std::uint64_t bytes = 0; ///< that one event moves; 0 if that is unknown or varies
    std::uint64_t flops = 0; ///< likewise
    std::string place; ///< of the step; empty for Kiln's own transfers before and after the steps
    std::vector<std::uint32_t> after; ///< the labels that it waits for

    bool isTimedStep() const { return !place.empty() && (kind == EventKind::Kernel || isTransfer(kind)); }
};

/// One command. A signal's four times are the same.
struct Event
{
    std::int64_t queued = 0, submitted = 0, started = 0, ended = 0;
    std::uint32_t label = 0; ///< a launch's label has the launch's number
    std::uint32_t turn = 0; ///< how often its step had been reached before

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

/// What the host did for a while.
struct HostSpan
{
    enum class Kind { Build, Plan, Generate, Enqueue, Wait, Check };

    Kind kind = Kind::Build;
    std::int64_t start = 0, end = 0;
    std::string name; ///< of a buffer, where it is about one
};

constexpr std::string_view hostKindName(HostSpan::Kind kind)
{
    constexpr std::array names{"build", "plan", "generate", "enqueue", "wait", "check"};
    return names.at(static_cast<std::size_t>(kind));
}

} // namespace kiln
