#include "core/session/job_queue.h"

#include <algorithm>

namespace kiln {

void JobQueue::post(std::string topic, Task task)
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_waiting, [&](const Entry& entry) { return !topic.empty() && entry.topic == topic; });
    m_waiting.push_back({std::move(topic), std::move(task), {}});
    if (!m_thread.joinable())
        m_thread = std::jthread([this](const std::stop_token& quit) { loop(quit); });
    m_posted.notify_one();
}

void JobQueue::stop(std::string_view topic)
{
    const std::scoped_lock lock(m_mutex);
    if (m_current.topic == topic)
        m_current.stop.request_stop();
    for (Entry& entry : m_waiting) {
        if (entry.topic == topic)
            entry.stop.request_stop();
    }
}

void JobQueue::stopReplaced()
{
    const std::scoped_lock lock(m_mutex);
    if (!m_current.topic.empty() && std::ranges::count(m_waiting, m_current.topic, &Entry::topic) > 0)
        m_current.stop.request_stop();
}

void JobQueue::loop(const std::stop_token& quit)
{
    std::unique_lock lock(m_mutex);
    while (m_posted.wait(lock, quit, [&] { return !m_waiting.empty(); }) && !quit.stop_requested()) {
        m_current = std::move(m_waiting.front());
        m_waiting.pop_front();
        Task task = std::move(m_current.task);
        std::stop_source stop = m_current.stop;
        lock.unlock();
        {
            const std::stop_callback onQuit(quit, [&] { stop.request_stop(); });
            task(stop.get_token());
            task = nullptr;
        }
        lock.lock();
    }
}

} // namespace kiln
