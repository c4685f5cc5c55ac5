#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace kiln {

/// A background thread that does tasks in order. Destroying it stops the one under way and drops the rest.
class JobQueue
{
public:
    using Task = std::function<void(const std::stop_token&)>;

    /// A task replaces a waiting one of the same topic; those with no topic all run.
    void post(std::string topic, Task task);

    /// Asks the topic's tasks to stop. They are still called, so that each can report how it ended.
    void stop(std::string_view topic);
    /// Asks the task under way to stop, if a newer one of its topic is waiting.
    void stopReplaced();

private:
    struct Entry
    {
        std::string topic;
        Task task;
        std::stop_source stop;
    };

    void loop(const std::stop_token& quit);

    std::mutex m_mutex;
    std::condition_variable_any m_posted;
    std::deque<Entry> m_waiting;
    Entry m_current;
    std::jthread m_thread;
};

} // namespace kiln
