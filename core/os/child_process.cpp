#include "core/os/child_process.h"

#include "core/model/text.h"

#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>

namespace kiln::os {
namespace {

ExitStatus endedBy(int signal)
{
    const char* description = ::sigdescr_np(signal);
    return {0, lowerCase(description ? description : "signal")};
}

} // namespace

ExitStatus fromShellCode(int code)
{
    constexpr int signalled = 128;
    return code > signalled && code < signalled + NSIG ? endedBy(code - signalled) : ExitStatus{code};
}

std::vector<std::string> commandWithVariables(const std::string& program, const std::vector<std::string>& settings)
{
    if (settings.empty())
        return {program};
    // The program and the settings are arguments, so that none of them is ever part of the script.
    std::vector<std::string> command{"/bin/sh", "-c", R"(w=$1; shift; for v; do export "$v"; done; exec "$w")", "sh",
                                     program};
    command.insert(command.end(), settings.begin(), settings.end());
    return command;
}

WaitLimit::WaitLimit(const std::stop_token& stop, std::chrono::duration<double> limit)
    : timeout(limit)
    , stopped(Descriptor::checked(::eventfd(0, EFD_CLOEXEC)))
    , onStop(stop, [this] { ::eventfd_write(stopped.number(), 1); })
{
}

ChildProcess::ChildProcess()
{
    std::signal(SIGPIPE, SIG_IGN); // A write to a dead child must fail, and not end Kiln.
}

std::error_code ChildProcess::start(std::vector<std::string> command)
{
    reap();
    Pipe input, output, errors;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.in.number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.out.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.out.number(), STDERR_FILENO);
    // Other libraries' pipes are not all marked to close, and D-Bus waits for the end of one at start-up.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP); // A kill then reaches its own children too.

    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
    const int error = ::posix_spawnp(&m_id, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        m_id = 0;
        return {error, std::generic_category()};
    }
    m_input = std::move(input.out);
    m_output = std::move(output.in);
    m_errors = std::move(errors.in);
    for (const Descriptor* pipe : {&m_input, &m_output, &m_errors})
        pipe->setNonBlocking();
    return {};
}

bool ChildProcess::isRunning() const
{
    pollfd output{m_output.number(), 0, 0};
    return m_output.number() >= 0 && ::poll(&output, 1, 0) <= 0;
}

template<typename Call, typename Byte>
ChildProcess::Transfer ChildProcess::transfer(Call call, const Descriptor& pipe, short event, std::span<Byte> bytes,
                                              const WaitLimit& limit)
{
    const bool isTimed = limit.timeout.count() > 0;
    while (!bytes.empty()) {
        const std::chrono::duration<double> left = limit.timeout - (std::chrono::steady_clock::now() - limit.start);
        if (isTimed && left.count() <= 0)
            return Transfer::TimedOut;
        std::array<pollfd, 3> watched{
            {{limit.stopped.number(), POLLIN, 0}, {m_errors.number(), POLLIN, 0}, {pipe.number(), event, 0}}};
        ::poll(watched.data(), watched.size(),
               isTimed ? static_cast<int>(std::ceil(std::min(left.count(), 60.0) * 1000)) : -1);
        if (watched[0].revents != 0)
            return Transfer::Stopped;
        if (watched[1].revents != 0)
            readErrors();
        if (watched[2].revents == 0)
            continue;
        const ssize_t count = call(pipe.number(), bytes.data(), bytes.size());
        if (count > 0)
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        else if (count == 0 || (errno != EAGAIN && errno != EINTR))
            return Transfer::Closed;
    }
    return Transfer::Done;
}

ChildProcess::Transfer ChildProcess::write(std::span<const std::byte> bytes, const WaitLimit& limit)
{
    return transfer(::write, m_input, POLLOUT, bytes, limit);
}

ChildProcess::Transfer ChildProcess::read(std::span<std::byte> bytes, const WaitLimit& limit)
{
    return transfer(::read, m_output, POLLIN, bytes, limit);
}

void ChildProcess::readErrors()
{
    constexpr std::size_t kept = 2048;
    std::string text(std::size_t{1} << 16, '\0');
    const ssize_t count = ::read(m_errors.number(), text.data(), text.size());
    if (count == 0)
        m_errors = {};
    if (count > 0)
        m_lastErrors.append(text, 0, static_cast<std::size_t>(count));
    m_lastErrors.erase(0, m_lastErrors.size() - std::min(m_lastErrors.size(), kept));
}

void ChildProcess::kill()
{
    if (m_id > 0)
        ::kill(-m_id, SIGKILL); // Drivers catch the other signals.
    m_input = {};
    m_output = {};
}

ExitStatus ChildProcess::reap(std::chrono::milliseconds grace)
{
    if (m_id == 0)
        return {};
    constexpr std::chrono::milliseconds pause(5);
    for (siginfo_t ended{};
         grace.count() > 0 && ::waitid(P_PID, m_id, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0;
         grace -= pause)
        std::this_thread::sleep_for(pause);
    kill();
    int status = 0;
    while (::waitpid(m_id, &status, 0) < 0 && errno == EINTR) {}
    m_id = 0;
    readErrors();
    return WIFSIGNALED(status) ? endedBy(WTERMSIG(status)) : ExitStatus{WEXITSTATUS(status)};
}

} // namespace kiln::os
