#include "core/os/application.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace kiln::os {
namespace {

namespace fs = std::filesystem;

constexpr std::array endingSignals{SIGINT, SIGQUIT, SIGTERM, SIGHUP};
std::atomic<int> sharingApplication = 0;

/// A terminal sends its signals to the application itself.
void passSignalOn(int signal, siginfo_t* origin, void*)
{
    if (origin->si_code != SI_KERNEL && sharingApplication > 0)
        ::kill(sharingApplication, signal);
}

std::vector<std::string> environmentWith(const std::vector<std::string>& settings)
{
    std::vector<std::string> all;
    for (char** entry = environ; *entry; ++entry)
        all.emplace_back(*entry);
    for (const std::string& setting : settings) {
        const std::string start = setting.substr(0, setting.find('=') + 1);
        std::erase_if(all, [&](const std::string& entry) { return entry.starts_with(start); });
        all.push_back(setting);
    }
    return all;
}

std::string findProgram(const std::string& name, const fs::path& folder, const std::vector<std::string>& environment)
{
    const auto path =
        std::ranges::find_if(environment, [](const std::string& entry) { return entry.starts_with("PATH="); });
    if (name.find('/') != std::string::npos)
        return name;
    for (const fs::path place : split(path == environment.end() ? "/usr/bin:/bin" : path->substr(5), ':')) {
        if (std::error_code absent;
            fs::is_regular_file(folder / place / name, absent) && ::access((folder / place / name).c_str(), X_OK) == 0)
            return place / name;
    }
    refuse("There is no program {} on the PATH.", inQuotes(name));
}

std::vector<char*> pointersTo(const std::vector<std::string>& words)
{
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    return pointers;
}

/// Closes the pipe at its end.
void drain(Descriptor& pipe, std::string& text)
{
    constexpr std::size_t piece = 64 << 10, most = 1 << 20;
    for (ssize_t count = piece; pipe.number() >= 0 && count > 0 && text.size() < most;) {
        text.resize(text.size() + piece);
        count = ::read(pipe.number(), &text[text.size() - piece], piece);
        text.resize(text.size() - piece + std::max<ssize_t>(count, 0));
        if (count == 0)
            pipe = {};
    }
}

} // namespace

Application::Application(const std::vector<std::string>& command, const fs::path& folder,
                         const std::vector<std::string>& settings, Streams streams)
    : m_streams(streams)
{
    const std::vector<std::string> environment = environmentWith(settings);
    const std::string program = locate(command.at(0), folder, settings);
    Pipe output, errors;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (!folder.empty())
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    if (streams != Streams::Shared) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, output.out.number(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, errors.out.number(), STDERR_FILENO);
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    }
    sigset_t ignoredByKiln;
    sigemptyset(&ignoredByKiln);
    for (const int signal : {SIGPIPE, SIGXFSZ})
        sigaddset(&ignoredByKiln, signal);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignoredByKiln);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGDEF | (streams == Streams::Piped ? POSIX_SPAWN_SETPGROUP : 0));
    const int error = ::posix_spawn(&m_id, program.c_str(), &actions, &attributes, pointersTo(command).data(),
                                    pointersTo(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0)
        refuse("Cannot start {}: {}.", inQuotes(command.front()), std::generic_category().message(error));
    if (streams != Streams::Shared) {
        m_output = std::move(output.in);
        m_errors = std::move(errors.in);
        m_output.setNonBlocking();
        m_errors.setNonBlocking();
        return;
    }
    sharingApplication = m_id;
    struct sigaction action = {};
    action.sa_sigaction = passSignalOn;
    action.sa_flags = SA_SIGINFO;
    for (const int signal : endingSignals)
        ::sigaction(signal, &action, nullptr);
}

std::string Application::locate(const std::string& name, const fs::path& folder,
                                const std::vector<std::string>& settings)
{
    if (std::error_code absent; !folder.empty() && !fs::is_directory(folder, absent))
        refuse("There is no folder {}.", folder.string());
    std::string program = findProgram(name, folder, environmentWith(settings));
    if (::access((folder / program).c_str(), X_OK) != 0)
        refuse("Cannot start {}: {}.", inQuotes(name), std::generic_category().message(errno));
    return program;
}

Application::~Application()
{
    if (m_streams == Streams::Shared) {
        for (const int signal : endingSignals)
            std::signal(signal, SIG_DFL);
    } else if (!m_status) {
        ::kill(m_streams == Streams::Piped ? -m_id : m_id, SIGKILL);
        ::waitpid(m_id, nullptr, 0);
    }
}

std::optional<int> Application::wait(std::chrono::milliseconds limit, std::string& output, std::string& errors)
{
    const auto end = std::chrono::steady_clock::now() + limit;
    do {
        int status = 0;
        if (!m_status && ::waitpid(m_id, &status, m_streams == Streams::Shared ? 0 : WNOHANG) == m_id)
            m_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        std::array<pollfd, 2> pipes{{{m_output.number(), POLLIN, 0}, {m_errors.number(), POLLIN, 0}}};
        ::poll(pipes.data(), pipes.size(), m_status ? 0 : 10);
        drain(m_output, output);
        drain(m_errors, errors);
    } while (!m_status && output.empty() && errors.empty() && std::chrono::steady_clock::now() < end);
    return m_status;
}

void Application::stop()
{
    if (!m_status)
        ::kill(m_streams == Streams::Piped ? -m_id : m_id, std::exchange(m_isStopped, true) ? SIGKILL : SIGTERM);
}

} // namespace kiln::os
