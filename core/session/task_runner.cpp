#include "core/session/task_runner.h"

#include <QPointer>
#include <QTimer>

#include <atomic>

namespace kiln {

struct TaskState
{
    QObject* runner = nullptr;
    TaskRunner::GraceTime graceTime{};
    std::stop_source stop;
    std::atomic<bool> isActive = true;
    std::optional<QPointer<QObject>> receiver; ///< Only the UI thread uses it.
};

Task& Task::operator=(Task&& other) noexcept
{
    cancel();
    m_state = std::move(other.m_state);
    return *this;
}

bool Task::isActive() const
{
    return m_state && m_state->isActive;
}

void Task::cancel()
{
    const std::shared_ptr<TaskState> state = std::exchange(m_state, nullptr);
    if (!state || !state->isActive.exchange(false))
        return;
    if (state->graceTime == TaskRunner::GraceTime::zero())
        state->stop.request_stop();
    else if (state->graceTime != TaskRunner::untilItEnds)
        QTimer::singleShot(state->graceTime, [state] { state->stop.request_stop(); });
}

void Task::stop()
{
    if (isActive())
        m_state->stop.request_stop();
}

void Task::detach(QObject* receiver)
{
    if (const std::shared_ptr<TaskState> state = std::exchange(m_state, nullptr))
        state->receiver = receiver;
}

std::stop_token TaskContext::stop() const
{
    return m_state->stop.get_token();
}

void TaskContext::requestStop() const
{
    m_state->stop.request_stop();
}

void TaskContext::deliver(std::function<void()> action, bool isLast) const
{
    auto call = [state = m_state, action = std::move(action), isLast] {
        if (!state->isActive || (state->receiver && state->receiver->isNull()))
            return;
        state->isActive = !isLast;
        action();
    };
    QMetaObject::invokeMethod(m_state->runner, std::move(call), Qt::QueuedConnection);
}

std::pair<Task, TaskContext> TaskRunner::makeTask(GraceTime graceTime)
{
    const auto state = std::make_shared<TaskState>();
    state->runner = this;
    state->graceTime = graceTime;
    std::pair<Task, TaskContext> ends;
    ends.first.m_state = ends.second.m_state = state;
    return ends;
}

Task TaskRunner::runBound(BoundWork<const TaskContext> work, GraceTime graceTime)
{
    auto [task, context] = makeTask(graceTime);
    enqueue({task.m_state, [work = std::move(work), context = context] { context.finish(work(context)); }});
    return std::move(task);
}

void TaskRunner::post(std::function<void(const std::stop_token&)> work)
{
    const auto state = std::make_shared<TaskState>();
    enqueue({state, [work = std::move(work), state] { work(state->stop.get_token()); }});
}

void TaskRunner::enqueue(Entry entry)
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_waiting, [](const Entry& waiting) { return !waiting.state->isActive; });
    m_waiting.push_back(std::move(entry));
    if (!m_thread.joinable())
        m_thread = std::jthread([this](const std::stop_token& quit) { loop(quit); });
    m_changed.notify_all();
}

void TaskRunner::endGraceTime()
{
    const std::scoped_lock lock(m_mutex);
    if (m_running && !m_running->isActive)
        m_running->stop.request_stop();
}

void TaskRunner::waitUntilIdle()
{
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [this] { return m_waiting.empty() && !m_running; });
}

void TaskRunner::loop(const std::stop_token& quit)
{
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, quit, [&] { return !m_waiting.empty(); }) && !quit.stop_requested()) {
        Entry entry = std::move(m_waiting.front());
        m_waiting.pop_front();
        m_running = entry.state;
        lock.unlock();
        if (entry.state->isActive) {
            const std::stop_callback onQuit(quit, [&] { entry.state->stop.request_stop(); });
            entry.work();
        }
        entry = {}; // What the work captured may be slow to free, so it goes before the lock is taken.
        lock.lock();
        m_running = nullptr;
        m_changed.notify_all();
    }
}

} // namespace kiln
