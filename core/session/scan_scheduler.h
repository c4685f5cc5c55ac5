#pragma once

#include "core/devices/run_data.h"
#include "core/session/task_runner.h"

#include <list>

namespace kiln {

/// Gives scans their turns on the device's queue. Only one slice is ever in that queue, so other work waits for no
/// more than that. Any thread may call it.
class ScanScheduler : public std::enable_shared_from_this<ScanScheduler>
{
public:
    struct Question
    {
        std::shared_ptr<Driver> driver;
        std::uint64_t run = 0;
        std::shared_ptr<AnyQuery> query;
        bool isShort = false; ///< goes before all that are not
        std::stop_token cancelled;
        /// After each slice, on the queue's thread. It must not wait, nor call the scheduler.
        std::function<void(const Outcome&, ScanState)> onSlice;
    };

    explicit ScanScheduler(TaskRunner& queue)
        : m_queue(queue)
    {
    }

    void add(Question question);
    /// Once it returns, neither the queue nor any `onSlice` is called again.
    void close();

private:
    struct Entry
    {
        Question question;
        std::uint64_t id = 0;
    };

    void postTurn();
    std::optional<Entry> takeNext();
    void turn(const std::stop_token& stop);

    TaskRunner& m_queue;
    std::mutex m_mutex;
    std::list<Entry> m_waiting;
    /// Scans that the worker has begun, for the next slice to tell it. A new run ends them anyway.
    std::vector<std::uint64_t> m_dropped;
    bool m_isPosted = false, m_isClosed = false;
};

} // namespace kiln
