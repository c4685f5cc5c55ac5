#include "core/ipc/child.h"

#include "core/ipc/codec.h"
#include "core/ipc/damage.h"
#include "core/ipc/remote.h"
#include "core/model/assertion.h"
#include "core/model/text.h"

#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/wait.h>

#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>

namespace kiln::ipc {

/// Moves bytes to and from the child while watching the clock and the stop token.
class Child::Call
{
public:
    Call(Child& child, const CallOptions& options)
        : m_child(child)
        , m_options(options)
        , m_onStop(options.stop, [this] { ::eventfd_write(m_stopped.number(), 1); })
    {
    }

    template<typename Function, typename Byte>
    void transfer(Function function, const Descriptor& descriptor, short event, std::span<Byte> bytes)
    {
        while (!bytes.empty()) {
            await(descriptor, event);
            const ssize_t count = function(descriptor.number(), bytes.data(), bytes.size());
            if (count > 0)
                bytes = bytes.subspan(static_cast<std::size_t>(count));
            else if (count == 0 || (errno != EAGAIN && errno != EINTR))
                m_child.died();
        }
    }

    void note(const Message& notice)
    {
        const auto* progress = std::get_if<RunProgress>(&notice);
        if (m_options.isTimeoutPerSample && progress && progress->samples > m_samples) {
            m_samples = progress->samples;
            m_start = std::chrono::steady_clock::now();
        }
    }

private:
    void await(const Descriptor& descriptor, short event)
    {
        for (;;) {
            const double left = Seconds(m_options.timeout - (std::chrono::steady_clock::now() - m_start)).count();
            const bool limited = m_options.timeout.count() > 0;
            if (limited && left <= 0)
                m_child.abandon(Status::Timeout, fmt::format("no answer within {} s", m_options.timeout.count()));
            std::array<pollfd, 3> watched{{{m_stopped.number(), POLLIN, 0},
                                           {m_child.m_errors.number(), POLLIN, 0},
                                           {descriptor.number(), event, 0}}};
            ::poll(watched.data(), watched.size(),
                   limited ? static_cast<int>(std::ceil(std::min(left, 60.0) * 1000)) : -1);
            if (watched[0].revents != 0)
                m_child.abandon(Status::Stopped, "Stopped.");
            if (watched[1].revents != 0)
                m_child.readErrors();
            if (watched[2].revents != 0)
                return;
        }
    }

    Child& m_child;
    const CallOptions& m_options;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    std::optional<std::uint64_t> m_samples;
    Descriptor m_stopped{::eventfd(0, EFD_CLOEXEC)};
    std::stop_callback<std::function<void()>> m_onStop;
};

Child::Child(std::vector<std::string> command, std::string host)
    : m_command(std::move(command))
    , m_host(std::move(host))
{
    std::signal(SIGPIPE, SIG_IGN); // writing to a dead child must fail, not end Kiln
}

Child::~Child()
{
    reap();
}

bool Child::isRunning()
{
    pollfd replies{m_replies.number(), 0, 0};
    return m_replies.number() >= 0 && ::poll(&replies, 1, 0) <= 0;
}

// SIGKILL, since drivers catch the polite signals. Reaping is left for later: a process with much memory or a busy GPU
// is slow to go, and Stop must not wait for it.
void Child::kill()
{
    if (m_pid > 0)
        ::kill(-m_pid, SIGKILL);
    m_requests = {};
    m_replies = {};
}

int Child::reap()
{
    kill();
    int status = 0;
    while (m_pid > 0 && ::waitpid(m_pid, &status, 0) < 0 && errno == EINTR) {}
    m_pid = 0;
    return status;
}

void Child::start()
{
    reap();
    Pipe requests;
    Pipe replies;
    Pipe errors;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, requests.in.number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, replies.out.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.out.number(), STDERR_FILENO);
    // Other libraries' pipes are not all marked to close, and D-Bus waits for the end of one at start-up.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP); // so that a kill takes its own children too

    std::vector<char*> arguments;
    arguments.reserve(m_command.size() + 1);
    for (std::string& word : m_command)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const int error = ::posix_spawnp(&m_pid, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        m_pid = 0;
        refuse("Kiln cannot start {}: {}. {}", m_command[0], std::generic_category().message(error),
               m_host.empty() ? "Reinstall Kiln." : "Install an OpenSSH client.");
    }
    m_requests = std::move(requests.out);
    m_replies = std::move(replies.in);
    m_errors = std::move(errors.in);
    for (const Descriptor* descriptor : {&m_requests, &m_replies, &m_errors})
        descriptor->setNonBlocking();
}

Message Child::exchange(const Message& request, const CallOptions& options)
{
    if (options.stop.stop_requested())
        throw Error({Status::Stopped, "Stopped."});
    if (!isRunning())
        start();
    m_lastErrors.clear();
    m_vetter.noteRequest(request);
    Call call(*this, options);
    encode(++m_lastId, request, [&](auto piece) { call.transfer(::write, m_requests, POLLOUT, piece); });
    for (;;) {
        Frame answer;
        try {
            answer = decode([&](auto bytes) { call.transfer(::read, m_replies, POLLIN, bytes); });
            if (answer.id == m_lastId)
                m_vetter.check(request, answer.message);
        } catch (const Damage& damage) {
            kill();
            throw Error(m_host.empty() ? damage.outcome() : explainRemoteDamage(m_host, damage.why()));
        } catch (...) {
            kill(); // the stream has lost its place
            throw;
        }
        if (answer.id != m_lastId)
            continue;
        if (const auto* failure = std::get_if<Outcome>(&answer.message)) {
            if (failure->status == Status::Crashed)
                kill(); // a fault on the device poisons the whole process
            throw Error(*failure);
        }
        if (!isNotice(answer.message))
            return std::move(answer.message);
        call.note(answer.message);
        if (options.onNotice)
            options.onNotice(answer.message);
        const auto* output = std::get_if<Output>(&answer.message);
        if (const auto assertion = output ? parseAssertion(output->assertion) : std::nullopt)
            abandon(Status::Failed, describe(*assertion));
    }
}

void Child::readErrors()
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

void Child::abandon(Status status, std::string message)
{
    kill();
    throw Error({status, std::move(message)});
}

// ssh closes the worker's output a moment before it exits with the worker's status.
void Child::awaitExit() const
{
    siginfo_t ended{};
    for (int tries = 0;
         tries < 400 && ::waitid(P_PID, m_pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0; ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

void Child::died()
{
    if (!m_host.empty())
        awaitExit();
    const int status = reap();
    readErrors();
    if (!m_host.empty())
        throw Error(explainRemoteEnd(m_host, status, m_lastErrors));
    std::string cause =
        WIFSIGNALED(status) ? signalName(WTERMSIG(status)) : fmt::format("exit status {}", WEXITSTATUS(status));
    if (const auto lines = split(trimmed(m_lastErrors), '\n'); !lines.empty())
        cause += ": " + lines.back();
    throw Error({Status::Crashed, cause});
}

std::string signalName(int number)
{
    const char* description = ::sigdescr_np(number);
    return lowerCase(description ? description : "signal");
}

std::filesystem::path helperPath(std::string_view name)
{
    // A build has all its programs in one folder, and an installation keeps kiln-lang off the PATH.
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const std::filesystem::path installed = folder.parent_path() / "lib/kiln" / name;
    std::error_code unreadable;
    return !exists(folder / name, unreadable) && exists(installed, unreadable) ? installed : folder / name;
}

} // namespace kiln::ipc
