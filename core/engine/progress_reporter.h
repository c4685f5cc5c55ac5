#pragma once

#include "core/model/error.h"
#include "core/model/results.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace kiln {

using ProgressCallback = std::function<void(const RunProgress&)>;

/// Reports a run's progress from a separate thread, so that no launch needs its own message and a launch that hangs is
/// still reported.
class ProgressReporter
{
public:
    explicit ProgressReporter(ProgressCallback report)
        : m_report(std::move(report))
        , m_thread([this](const std::stop_token& stop) { loop(stop); })
    {
    }

    /// Reports the state shortly, unless a newer state replaces it first.
    void update(const RunProgress& progress)
    {
        const std::scoped_lock lock(m_mutex);
        m_pending = progress;
    }

    /// While `wait` blocks, calls `look` periodically for the run's progress.
    template<typename Wait>
    void follow(std::function<RunProgress()> look, const Wait& wait)
    {
        const auto set = [this](std::function<RunProgress()> next) {
            const std::scoped_lock lock(m_mutex);
            m_look = std::move(next);
        };
        set(std::move(look));
        const Outcome outcome = attempt(wait);
        set({});
        if (!outcome.ok())
            throw Error(outcome);
    }

    /// Reports the state before returning.
    void announce(const RunProgress& progress)
    {
        const std::scoped_lock lock(m_mutex);
        m_pending.reset();
        m_report(m_reported = progress);
    }

private:
    void loop(const std::stop_token& stop)
    {
        std::condition_variable_any sleeper;
        std::unique_lock lock(m_mutex);
        while (!sleeper.wait_for(lock, stop, std::chrono::milliseconds(25), [&] { return stop.stop_requested(); })) {
            if (m_look)
                m_pending = m_look();
            if (const auto progress = std::exchange(m_pending, std::nullopt); progress && progress != m_reported)
                m_report(m_reported = *progress);
        }
    }

    ProgressCallback m_report;
    std::mutex m_mutex;
    std::optional<RunProgress> m_pending;
    RunProgress m_reported;
    std::function<RunProgress()> m_look;
    std::jthread m_thread;
};

} // namespace kiln
