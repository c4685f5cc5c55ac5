#pragma once

#include "core/ipc/descriptor.h"
#include "core/ipc/vetting.h"

#include <chrono>
#include <filesystem>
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
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    template<typename Request>
    typename Request::Reply ask(Request request, const CallOptions& options = {})
    {
        Message reply = exchange(std::move(request), options);
        if (auto* expected = std::get_if<typename Request::Reply>(&reply))
            return std::move(*expected);
        abandon(Status::Crashed, "it gave the wrong kind of answer");
    }

    bool isRunning();
    void kill();

private:
    class Call;

    Message exchange(const Message& request, const CallOptions& options);
    void start();
    int reap();
    void awaitExit() const;
    void readErrors();
    [[noreturn]] void abandon(Status status, std::string message);
    [[noreturn]] void died();

    std::vector<std::string> m_command;
    std::string m_host;
    Vetter m_vetter;
    pid_t m_pid = 0; ///< until it is reaped
    Descriptor m_requests, m_replies, m_errors;
    std::string m_lastErrors; ///< the end of its standard error
    std::uint64_t m_lastId = 0;
};

/// "segmentation fault", in English whatever the locale.
std::string signalName(int number);

/// The path of kiln-worker or kiln-lang, which lie beside the running program.
std::filesystem::path helperPath(std::string_view name);

} // namespace kiln::ipc
