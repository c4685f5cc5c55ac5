#include "core/session/scan_scheduler.h"

#include <utility>

namespace kiln {

void ScanScheduler::add(Question question)
{
    const std::scoped_lock lock(m_mutex);
    m_waiting.push_back({std::move(question), RunData::newScanId()});
    postTurn();
}

void ScanScheduler::close()
{
    const std::scoped_lock lock(m_mutex);
    m_isClosed = true;
    m_waiting.clear();
}

// A slice is never cancelled, since stopping it would kill the worker and lose its buffers.
void ScanScheduler::postTurn()
{
    if (!m_isClosed && !m_waiting.empty() && !std::exchange(m_isPosted, true))
        m_queue.post([self = shared_from_this()](const std::stop_token& stop) { self->turn(stop); });
}

std::optional<ScanScheduler::Entry> ScanScheduler::takeNext()
{
    m_waiting.remove_if([&](const Entry& entry) {
        const bool isCancelled = entry.question.cancelled.stop_requested();
        if (isCancelled && !entry.question.query)
            m_dropped.push_back(entry.id);
        return isCancelled;
    });
    if (m_waiting.empty())
        return std::nullopt;
    auto next = std::ranges::find_if(m_waiting, [](const Entry& entry) { return entry.question.isShort; });
    next = next == m_waiting.end() ? m_waiting.begin() : next;
    Entry entry = std::move(*next);
    m_waiting.erase(next);
    return entry;
}

void ScanScheduler::turn(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    if (std::optional<Entry> entry = takeNext()) {
        Question& question = entry->question;
        ipc::ScanSlice slice{
            .id = entry->id, .query = std::exchange(question.query, nullptr), .dropped = std::exchange(m_dropped, {})};
        lock.unlock();
        ScanState state;
        const Outcome outcome =
            attempt([&] { state = RunData(question.driver, question.run, stop).advance(std::move(slice)); });
        lock.lock();
        if (m_isClosed)
            return;
        const bool goesOn = outcome.ok() && !state.answer;
        question.onSlice(outcome, std::move(state));
        if (goesOn)
            m_waiting.push_back(std::move(*entry));
    }
    m_isPosted = false;
    postTurn();
}

} // namespace kiln
