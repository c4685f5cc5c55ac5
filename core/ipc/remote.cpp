#include "core/ipc/remote.h"

#include "core/model/text.h"
#include "core/os/process.h"

namespace kiln::ipc {
namespace {

// The script takes the worker and then the variables as arguments, so that none of them is ever part of it. A command
// that ssh runs gets no login shell's PATH. The shell stays, since ssh reports a death by a signal just as it reports a
// lost link, and the shell turns it into an exit status.
constexpr std::string_view remoteScript =
    R"(w=$1; shift; for v; do export "$v"; done; PATH=$PATH:$HOME/.local/bin; "$w"; exit $?)";

/// Quotes a word for whichever shell the user has there: sh, csh and fish all read it alike.
std::string forShell(std::string_view word)
{
    std::string result = "'";
    for (const char letter : word)
        result +=
            letter == '\'' || letter == '\\' || letter == '!' ? fmt::format("'\\{}'", letter) : std::string(1, letter);
    return result + "'";
}

Outcome lost(std::string message)
{
    return {Status::Disconnected, std::move(message)};
}

Outcome mismatch(const std::string& host)
{
    return lost(
        fmt::format("The kiln-worker on {} is from another version of Kiln. Replace it with this one's.", host));
}

Outcome explainSsh(const std::string& host, std::string_view errors, const std::string& last)
{
    const auto says = [&](std::string_view part) { return errors.find(part) != std::string_view::npos; };
    if (says("Permission denied") || says("Too many authentication failures"))
        return lost(fmt::format("{0} refused the login ({1}). Kiln cannot ask for a password: make \"ssh {0}\" work "
                                "without one, with ssh-copy-id, and with ssh-add if your key has a passphrase.",
                                host, last));
    if (says("Host key verification failed"))
        return lost(fmt::format("ssh does not know the host key of {0}, or the key has changed. Run \"ssh {0}\" in a "
                                "terminal to check it.",
                                host));
    if (says("ssh: ") || says("kex_exchange_identification") || says("banner exchange"))
        return lost(fmt::format("{} cannot be reached ({}). Check its name and your network.", host, last));
    return lost(fmt::format("The connection to {} was lost{}. Your edits are safe here; run again to reconnect.", host,
                            last.empty() ? "" : " (" + last + ")"));
}

} // namespace

void checkHostName(std::string_view name)
{
    const auto isAllowed = [](unsigned char letter) {
        return (letter < 0x80 && std::isalnum(letter) != 0)
            || std::string_view("._-@:[]%+").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    const std::string_view rest = name.substr(name.starts_with("ssh://") ? 6 : 0);
    if (rest.empty() || rest.size() > 300 || !std::ranges::all_of(rest, isAllowed) || rest.starts_with('-')
        || rest.starts_with('@') || rest.ends_with('@') || rest.find("@-") != std::string_view::npos
        || (rest.size() < name.size() && rest.find('%') != std::string_view::npos)) // ssh decodes it in a URL
        refuse("{} is no host. Write HOST, USER@HOST, ssh://USER@HOST:PORT or a name from ~/.ssh/config.",
               inQuotes(name));
    if (rest.size() == name.size() && std::ranges::count(name, ':') == 1)
        refuse("To give a port, write ssh://{}.", name);
}

void checkVariable(std::string_view setting)
{
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos || !isIdentifier(setting.substr(0, equals)))
        refuse("{} is no environment variable. Write NAME=VALUE.", inQuotes(setting));
}

std::vector<std::string> workerCommand(const Host& host, const std::vector<std::string>& environment)
{
    std::ranges::for_each(environment, checkVariable);
    if (!host.isRemote())
        return os::commandWithVariables(os::helperPath("kiln-worker"), environment);
    checkHostName(host.name);
    // The command starts in the home folder.
    const std::string worker = host.worker.empty()           ? "kiln-worker"
                             : host.worker.starts_with("~/") ? "." + host.worker.substr(1)
                                                             : host.worker;
    std::string line = fmt::format("exec sh -c {} sh {}", forShell(remoteScript), forShell(worker));
    for (const std::string& setting : environment)
        line += " " + forShell(setting);
    std::vector<std::string> command{"ssh", "-T", "-a", "-x"};
    // Kiln kills its ssh to stop a kernel, so that must never be the master of the user's other sessions.
    for (const char* option :
         {"BatchMode=yes", "ControlMaster=no", "ClearAllForwardings=yes", "PermitLocalCommand=no", "RemoteCommand=none",
          "ConnectTimeout=10", "ServerAliveInterval=5", "ServerAliveCountMax=3"})
        command.insert(command.end(), {"-o", option});
    command.insert(command.end(), {"--", host.name, line});
    return command;
}

Outcome explainRemoteEnd(const std::string& host, const os::ExitStatus& status, std::string_view errors)
{
    constexpr int sshFailed = 255, notFound = 127, notExecutable = 126;
    const std::vector<std::string> lines = split(trimmed(errors), '\n');
    std::string last = lines.empty() ? "" : printable(trimmed(lines.back()));
    if (last.ends_with('.'))
        last.pop_back();
    const int code = status.signal.empty() ? status.code : sshFailed;
    if (code == sshFailed)
        return explainSsh(host, errors, last);
    if (std::string signal = os::fromShellCode(code).signal; !signal.empty())
        return {Status::Crashed, std::move(signal)};
    if (errors.find("another version") != std::string_view::npos)
        return mismatch(host);
    if (errors.find("shared libraries") != std::string_view::npos || errors.find("GLIBC") != std::string_view::npos)
        return lost(
            fmt::format("kiln-worker cannot start on {} ({}). Unpack Kiln's portable archive there, and use the "
                        "worker in its bin folder.",
                        host, last));
    if (code == notFound || code == notExecutable)
        return lost(fmt::format("{} has no kiln-worker to run ({}). Put it on the PATH or in ~/.local/bin there, or "
                                "give its true path as the host's worker.",
                                host, last));
    return {Status::Crashed, fmt::format("exit status {}{}", code, last.empty() ? "" : ": " + last)};
}

Outcome explainRemoteDamage(const std::string& host, std::string_view why)
{
    if (why.find("another version") != std::string_view::npos)
        return mismatch(host);
    if (why.find("not a frame") != std::string_view::npos)
        return lost(
            fmt::format("{0} sent text in place of kiln-worker's answer. A login script such as ~/.bashrc may be "
                        "printing: \"ssh {0} true\" must print nothing.",
                        host));
    return lost(
        fmt::format("Kiln closed the connection to {}, whose worker sent something unreadable: {}.", host, why));
}

} // namespace kiln::ipc
