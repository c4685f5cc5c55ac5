#pragma once

#include "core/ipc/vetting.h"
#include "core/os/child_process.h"

#include <chrono>
#include <stop_token>

namespace kiln::ipc {

using Seconds = std::chrono::duration<double>;

struct CallOptions
{
    std::stop_token stop;
    Seconds timeout{0}; ///< 0 waits for ever
    std::function<void(Message&)> onNotice;
    bool isTimeoutPerSample = false; ///< it starts again with each sample that a benchmark reports
};

/// A helper process, started on demand. Calls block, so they belong on a background thread, one thread at a time.
///
/// A call that is stopped, times out or finds the process dead kills it and throws an Error with Status::Stopped,
/// Timeout or Crashed. For Crashed, the message is the bare cause ("segmentation fault"), for the caller to explain.
class Child
{
public:
    /// With a `host`, the command is its workerCommand(), and a call may also fail with Status::Disconnected.
    explicit Child(std::vector<std::string> command, std::string host = {});

    template<typename Request>
    typename Request::Reply ask(Request request, const CallOptions& options = {})
    {
        Message reply = exchange(std::move(request), options);
        if (auto* expected = std::get_if<typename Request::Reply>(&reply))
            return std::move(*expected);
        abandon(Status::Crashed, "it gave the wrong kind of answer");
    }

    bool isRunning() const { return m_process.isRunning(); }
    void kill() { m_process.kill(); }

private:
    Message exchange(const Message& request, const CallOptions& options);
    void require(os::ChildProcess::Transfer transfer, Seconds timeout);
    [[noreturn]] void abandon(Status status, std::string message);
    [[noreturn]] void died();

    std::vector<std::string> m_command;
    std::string m_host;
    Vetter m_vetter;
    os::ChildProcess m_process;
    std::uint64_t m_lastId = 0;
};

} // namespace kiln::ipc
