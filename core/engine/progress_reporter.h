#pragma once

#include "core/model/results.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace kiln {

using ProgressCallback = std::function<void(const RunProgress&)>;

/// Reports a run's progress from a thread of its own. Launches then cost no message each, and the one that hangs is
/// still reported.
class ProgressReporter
{
public:
    explicit ProgressReporter(ProgressCallback report)
        : m_report(std::move(report))
        , m_thread([this](const std::stop_token& stop) { loop(stop); })
    {
    }

    /// Reports within a moment, unless a newer state replaces this one.
    void update(const RunProgress& progress)
    {
        const std::scoped_lock lock(m_mutex);
        m_pending = progress;
    }

    /// Reports before it returns.
    void announce(const RunProgress& progress)
    {
        const std::scoped_lock lock(m_mutex);
        m_pending.reset();
        m_report(progress);
    }

private:
    void loop(const std::stop_token& stop)
    {
        std::condition_variable_any sleeper;
        std::unique_lock lock(m_mutex);
        while (!sleeper.wait_for(lock, stop, std::chrono::milliseconds(25), [&] { return stop.stop_requested(); })) {
            if (const auto progress = std::exchange(m_pending, std::nullopt))
                m_report(*progress);
        }
    }

    ProgressCallback m_report;
    std::mutex m_mutex;
    std::optional<RunProgress> m_pending;
    std::jthread m_thread;
};

} // namespace kiln
