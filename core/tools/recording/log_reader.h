#pragma once

#include "core/tools/recording/hints.h"

#include <map>
#include <span>

namespace kiln {

/// Gathers the logs of a recording's processes. Until finish(), times are those of the host's clock.
class LogReader
{
public:
    explicit LogReader(Recording& recording);

    /// A damaged log is an Error.
    void read(std::span<const std::byte> log, const std::stop_token& stop);
    void finish();

    const HostCosts& costs() const { return m_costs; }

private:
    struct Queue
    {
        std::string title;
        bool isOutOfOrder = false;
        std::optional<std::int64_t> offset{}; ///< from the device's clock to the host's
        std::int64_t busyUntil = 0;
        /// Labels and the turns that each has had, by kind, kernel and whether a capture has slowed it.
        std::map<std::tuple<EventKind, std::uint32_t, bool>, std::pair<std::uint32_t, std::uint32_t>> labels{};
    };
    struct Name
    {
        std::string text;
        std::optional<std::uint32_t> kernel{};
    };
    struct Command
    {
        const recording::CommandRecord* record = nullptr; ///< null once it has its times
        std::uint32_t launch = 0;
    };

    void readRecord(recording::Header::Type type, std::span<const std::byte> body);
    void addCall(const recording::CallRecord& call);
    void addFailure(std::string function, const recording::CallRecord& call, int error);
    void addCommand(const recording::CommandRecord& command);
    void addTimes(const recording::TimesRecord& times);
    Name& nameAt(std::uint32_t number);

    Recording& m_recording;
    HostCosts m_costs;
    std::size_t m_logCount = 0, m_queueCount = 0;
    std::map<std::string, std::uint32_t> m_kernels;
    std::map<std::tuple<std::string, std::string, int>, std::size_t> m_failures;

    // These are of the log that is being read.
    std::vector<Name> m_names;
    std::vector<Queue> m_queues;
    std::vector<Command> m_commands;
};

} // namespace kiln
