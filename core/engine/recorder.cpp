#include "core/engine/recorder.h"

#include "core/model/workspace.h"

#include <map>
#include <utility>

namespace kiln {

void Recorder::begin(HostSpan::Kind kind, const std::string& name)
{
    if (m_isSpanOpen && m_spans.back().kind == kind && m_spans.back().name == name)
        return;
    end();
    const std::int64_t time = now();
    m_spans.push_back({kind, time, time, name});
    m_isSpanOpen = true;
}

void Recorder::end()
{
    if (std::exchange(m_isSpanOpen, false))
        m_spans.back().end = now();
}

// Not every driver can read both clocks at once. But each stamps a command just after the host began to queue it, so
// the smallest difference between those two times is the clocks' offset, to a microsecond or so.
void Recorder::add(const cl::Event& command, std::int64_t enqueued, std::uint32_t label, std::uint32_t turn)
{
    const std::int64_t present = now();
    Event& event =
        m_events.emplace_back(isHostTimed() ? Event{enqueued, enqueued, enqueued, present} : command.times());
    event.label = label;
    event.turn = turn;
    const EventKind kind = m_labels[label].kind;
    if (isFence(kind))
        return m_fences.push_back(enqueued);
    m_offset = std::min(m_offset, event.queued - enqueued);
    if (m_clock)
        m_clock->observe(event, kind == EventKind::Kernel, m_start + std::chrono::nanoseconds(enqueued),
                         m_start + std::chrono::nanoseconds(present));
}

std::uint32_t Recorder::labelFor(EventKind kind, const std::string& buffer, std::uint64_t bytes)
{
    if (m_labels.size() == m_planLabels || m_labels.back().kind != kind || m_labels.back().name != buffer
        || m_labels.back().bytes != bytes)
        m_labels.push_back({kind, buffer, std::string(defaultQueue), bytes});
    return static_cast<std::uint32_t>(m_labels.size() - 1);
}

void Recorder::restart()
{
    m_start = std::chrono::steady_clock::now();
    m_offset = std::numeric_limits<std::int64_t>::max();
    m_labels.resize(m_planLabels);
    m_events.clear();
    m_fences.clear();
    m_spans.clear();
    m_isSpanOpen = false;
}

// NVIDIA's driver leaves barriers and markers without some of their times. One with no end within the run
// ends when the commands before it on its queue, and those that it waited for, have ended.
void Recorder::moveToHostClock()
{
    const std::int64_t present = now();
    std::vector<std::int64_t> lastEnds(m_labels.size());
    std::vector<std::int64_t*> queueEnds;
    std::map<std::string, std::int64_t> byQueue;
    queueEnds.reserve(m_labels.size());
    for (const EventLabel& label : m_labels)
        queueEnds.push_back(&byQueue[label.queue]);
    auto fence = m_fences.begin();
    for (Event& event : m_events) {
        const EventLabel& label = m_labels[event.label];
        const std::int64_t enqueued = isFence(label.kind) ? *fence++ : 0;
        const auto isInRun = [&](std::int64_t time) { return time >= m_offset && time - m_offset <= present; };
        if (isFence(label.kind) && !(isInRun(event.queued) && isInRun(event.ended))) {
            std::int64_t end = *queueEnds[event.label];
            for (const std::uint32_t awaited : label.after)
                end = std::max(end, lastEnds[awaited]);
            event.queued = event.submitted = enqueued;
            event.started = event.ended = std::max(enqueued, isInRun(event.ended) ? event.ended - m_offset : end);
        } else if (label.kind != EventKind::Signal) {
            for (std::int64_t* time : {&event.queued, &event.submitted, &event.started, &event.ended})
                *time -= m_offset;
        }
        lastEnds[event.label] = event.ended;
        *queueEnds[event.label] = std::max(*queueEnds[event.label], event.ended);
    }
}

void Recorder::moveTo(RunResult& result)
{
    end();
    moveToHostClock();
    result.labels = std::move(m_labels);
    result.events = std::move(m_events);
    result.host = std::move(m_spans);
    result.isHostTimed = isHostTimed();
}

} // namespace kiln
