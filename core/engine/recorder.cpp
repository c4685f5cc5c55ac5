#include "core/engine/recorder.h"

#include "core/model/workspace.h"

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
    Event& event = m_events.emplace_back(command.times());
    event.label = label;
    event.turn = turn;
    m_offset = std::min(m_offset, event.queued - enqueued);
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
    m_spans.clear();
    m_isSpanOpen = false;
}

void Recorder::moveTo(RunResult& result)
{
    end();
    for (Event& event : m_events) {
        if (m_labels[event.label].kind == EventKind::Signal)
            continue;
        for (std::int64_t* time : {&event.queued, &event.submitted, &event.started, &event.ended})
            *time -= m_offset;
    }
    result.labels = std::move(m_labels);
    result.events = std::move(m_events);
    result.host = std::move(m_spans);
}

} // namespace kiln
