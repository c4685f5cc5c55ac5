#pragma once

#include "core/engine/device_clock.h"
#include "core/model/events.h"

#include <chrono>
#include <limits>

namespace kiln {

/// Keeps a run's events and the host's spans, and puts them on one clock.
class Recorder
{
public:
    /// The recorder passes each event to `clock`. Call restart() once that clock has proved unreliable.
    explicit Recorder(std::vector<EventLabel> labels, DeviceClock* clock = nullptr)
        : m_clock(clock)
        , m_labels(std::move(labels))
    {
    }

    std::int64_t now() const { return std::chrono::nanoseconds(std::chrono::steady_clock::now() - m_start).count(); }

    /// Begins a span, and ends the previous one.
    void begin(HostSpan::Kind kind, const std::string& name = {});
    void end();

    EventLabel& label(std::uint32_t number) { return m_labels[number]; }
    /// Records a command that has ended. `enqueued` is now() from just before it was queued. If the device's clock is
    /// unreliable, call this as soon as the command has ended.
    void add(const cl::Event& command, std::int64_t enqueued, std::uint32_t label, std::uint32_t turn);
    void addSignal(std::int64_t time, std::uint32_t label) { m_events.push_back({time, time, time, time, label}); }

    /// Makes and awaits one of Kiln's own transfers.
    template<typename Enqueue>
    void transfer(EventKind kind, const std::string& buffer, std::uint64_t bytes, const Enqueue& enqueue)
    {
        const std::int64_t enqueued = now();
        const cl::Event command = enqueue();
        command.wait();
        add(command, enqueued, labelFor(kind, buffer, bytes), 0);
    }

    /// The events' times are on the clock that times the device, except those of signals.
    std::span<const Event> events() const { return m_events; }
    void reserve(std::uint64_t more) { m_events.reserve(m_events.size() + more); }
    /// Forgets what happened so far, and starts the clock again.
    void restart();
    void moveTo(RunResult& result);

private:
    std::uint32_t labelFor(EventKind kind, const std::string& buffer, std::uint64_t bytes);
    void moveToHostClock();
    bool isHostTimed() const { return m_clock && m_clock->isFalse(); }

    DeviceClock* m_clock;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    std::vector<EventLabel> m_labels;
    std::size_t m_planLabels = m_labels.size();
    std::vector<Event> m_events;
    std::vector<std::int64_t> m_fences; ///< when each barrier and marker was queued
    std::vector<HostSpan> m_spans;
    bool m_isSpanOpen = false;
    std::int64_t m_offset = std::numeric_limits<std::int64_t>::max(); ///< the device's clock minus the host's
};

} // namespace kiln
