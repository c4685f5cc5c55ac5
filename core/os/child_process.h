#pragma once

#include "core/os/descriptor.h"

#include <chrono>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <system_error>
#include <vector>

namespace kiln::os {

struct ExitStatus
{
    int code = 0;
    std::string signal; ///< "segmentation fault", in English whatever the locale; empty if the process exited
};

/// Reads the exit code of a shell, which tells of a signal that ended its last command.
ExitStatus fromShellCode(int code);

/// A command that runs `program` with these NAME=VALUE settings. They are set before it loads, so LD_PRELOAD works.
std::vector<std::string> commandWithVariables(const std::string& program, const std::vector<std::string>& settings);

/// Ends a wait for a ChildProcess on a request to stop, or once the time is up.
struct WaitLimit
{
    WaitLimit(const std::stop_token& stop, std::chrono::duration<double> limit);

    std::chrono::duration<double> timeout; ///< 0 waits for ever
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    Descriptor stopped;
    std::stop_callback<std::function<void()>> onStop;
};

/// A process with pipes to its three standard streams.
class ChildProcess
{
public:
    enum class Transfer { Done, Closed, Stopped, TimedOut };

    ChildProcess();
    ~ChildProcess() { reap(); }

    /// Replaces the process that was there. The program is looked for on the PATH.
    std::error_code start(std::vector<std::string> command);
    bool isRunning() const;
    Transfer write(std::span<const std::byte> bytes, const WaitLimit& limit);
    Transfer read(std::span<std::byte> bytes, const WaitLimit& limit);
    /// The end of what it has written to standard error since the last call.
    std::string takeErrors() { return std::exchange(m_lastErrors, {}); }

    /// Also kills the processes that it started. It does not wait, since a process with much memory or a busy GPU is
    /// slow to go.
    void kill();
    /// Gives it `grace` to exit, then kills it and waits until it is gone.
    ExitStatus reap(std::chrono::milliseconds grace = {});

private:
    template<typename Call, typename Byte>
    Transfer transfer(Call call, const Descriptor& pipe, short event, std::span<Byte> bytes, const WaitLimit& limit);
    void readErrors();

    int m_id = 0; ///< until it is reaped
    Descriptor m_input, m_output, m_errors;
    std::string m_lastErrors;
};

} // namespace kiln::os
