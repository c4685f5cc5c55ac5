#pragma once

#include "core/model/error.h"

#include <QObject>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace kiln {

struct TaskState;

/// The UI thread's handle to background work. Destroying or replacing the handle cancels the work.
class [[nodiscard]] Task
{
public:
    Task() = default;
    Task(Task&&) = default;
    Task& operator=(Task&& other) noexcept;
    ~Task() { cancel(); }

    /// Whether its result is still to come.
    bool isActive() const;
    /// No callback comes after this. Waiting work is skipped, and running work is stopped after its grace time.
    void cancel();
    /// Asks the work to stop. It is still called and its result still comes, so that it can report how it ended.
    void stop();
    /// Lets the work run to its end without a handle. Its callbacks come only while `receiver` exists.
    void detach(QObject* receiver);

private:
    friend class TaskRunner;

    std::shared_ptr<TaskState> m_state;
};

/// What the work gets. Any thread may use it, until the runner is destroyed.
class TaskContext
{
public:
    std::stop_token stop() const;
    void requestStop() const;
    /// Calls `action` on the UI thread, unless the task is cancelled first.
    void post(std::function<void()> action) const { deliver(std::move(action), false); }
    /// Does the same, and ends the task. TaskRunner::run() calls this itself.
    void finish(std::function<void()> action) const { deliver(std::move(action), true); }

    /// Wraps a callback for progress, so that the work can call it and it runs on the UI thread.
    template<typename Callback>
    auto onUiThread(Callback callback) const
    {
        return [*this, callback](const auto& value) { post([callback, value] { callback(value); }); };
    }

private:
    friend class TaskRunner;

    void deliver(std::function<void()> action, bool isLast) const;

    std::shared_ptr<TaskState> m_state;
};

/// Work with its result's type erased. It returns the call that hands over the result.
template<typename Context>
using BoundWork = std::function<std::function<void()>(Context&)>;

/// `done` takes the result, the result and an Outcome, or an Outcome alone if the work returns nothing. Exceptions are
/// caught only if there is an Outcome to report them, and the result is then empty.
template<typename Context, typename Work, typename Done>
BoundWork<Context> bindWork(Work work, Done done)
{
    return [work = std::move(work), done = std::move(done)](Context& context) -> std::function<void()> {
        using Result = decltype(work(context));
        if constexpr (std::is_void_v<Result>) {
            return [done, outcome = attempt([&] { work(context); })] { done(outcome); };
        } else if constexpr (std::is_invocable_v<Done, Result>) {
            return [done, result = std::make_shared<Result>(work(context))] { done(std::move(*result)); };
        } else {
            const auto result = std::make_shared<Result>();
            const Outcome outcome = attempt([&] { *result = work(context); });
            return [done, result, outcome] { done(std::move(*result), outcome); };
        }
    };
}

/// A background thread that runs tasks in order. Destroying it stops the running task and drops the others, so declare
/// it after the members that its work uses.
class TaskRunner : public QObject
{
public:
    /// How long cancelled work may go on. Stopping a request kills its helper process, which is slow to replace.
    using GraceTime = std::chrono::milliseconds;
    static constexpr GraceTime untilItEnds = GraceTime::max();

    using QObject::QObject;

    /// Calls `work` with a TaskContext on the background thread, and then `done` on the UI thread. See bindWork().
    template<typename Work, typename Done>
    Task run(Work work, Done done, GraceTime graceTime = {})
    {
        return runBound(bindWork<const TaskContext>(std::move(work), std::move(done)), graceTime);
    }
    Task runBound(BoundWork<const TaskContext> work, GraceTime graceTime = {});
    /// Queues work that has no result and cannot be cancelled. Any thread may call it.
    void post(std::function<void(const std::stop_token&)> work);
    /// Makes a task for work that is scheduled elsewhere, and ends by calling TaskContext::finish().
    std::pair<Task, TaskContext> makeTask(GraceTime graceTime = {});

    /// Stops the running task at once, if it has been cancelled.
    void endGraceTime();
    void waitUntilIdle();

private:
    struct Entry
    {
        std::shared_ptr<TaskState> state;
        std::function<void()> work;
    };

    void enqueue(Entry entry);
    void loop(const std::stop_token& quit);

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Entry> m_waiting;
    std::shared_ptr<TaskState> m_running;
    std::jthread m_thread;
};

} // namespace kiln
