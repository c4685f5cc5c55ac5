#include "tests/support/ssh_server.h"

#include <QCoreApplication>
#include <QDir>
#include <QFile>
#include <QStandardPaths>

#include <fmt/format.h>

#include <netinet/in.h>
#include <unistd.h>

#include <csignal>
#include <map>

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

std::pair<int, int> twoFreePorts()
{
    std::array<int, 2> sockets{}, ports{};
    for (std::size_t i = 0; i < sockets.size(); ++i) {
        sockets.at(i) = ::socket(AF_INET, SOCK_STREAM, 0);
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof(address);
        auto* general = reinterpret_cast<sockaddr*>(&address);
        if (::bind(sockets.at(i), general, size) != 0 || ::getsockname(sockets.at(i), general, &size) != 0)
            qFatal("No port is free.");
        ports.at(i) = ntohs(address.sin_port);
    }
    std::ranges::for_each(sockets, ::close);
    return {ports[0], ports[1]};
}

/// Calls `use` with the id, the parent's id and the program of each live process.
void forEachProcess(const auto& use)
{
    for (const auto& entry : fs::directory_iterator("/proc")) {
        QFile statFile((entry.path() / "stat").c_str());
        const QByteArray stat = statFile.open(QFile::ReadOnly) ? statFile.readAll() : "";
        const QByteArrayList fields = stat.mid(stat.lastIndexOf(')') + 2).split(' ');
        std::error_code gone;
        if (fields.size() > 1)
            use(stat.left(stat.indexOf(' ')).toInt(), fields[1].toInt(), fs::read_symlink(entry.path() / "exe", gone));
    }
}

} // namespace

SshServer::SshServer()
{
    for (const char* key : {"host", "user", "stranger"}) {
        if (QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", path(key).c_str()}) != 0)
            qFatal("ssh-keygen failed. The tests need openssh-client and openssh-server.");
    }
    fs::create_directory(path("remote"));
    for (const QFileInfo& file : QDir(QCoreApplication::applicationDirPath())
                                     .entryInfoList({"kiln-worker", "kiln-recorder.so", "kiln-oclgrind-*.so"}))
        fs::copy(file.filePath().toStdString(), path("remote"));
    if (::geteuid() == 0)
        fs::create_directories("/run/sshd"); // root's sshd insists on it
    const auto [port, closedPort] = twoFreePorts();
    const std::string folder = path();
    write("known_hosts", "server " + read("host.pub"));
    write("sshd_config",
          fmt::format("ListenAddress 127.0.0.1:{1}\nHostKey {0}/host\nAuthorizedKeysFile {0}/user.pub\n"
                      "PidFile none\nStrictModes no\nAuthenticationMethods publickey\n"
                      "SetEnv PATH={0}/remote:/usr/bin:/bin HOME={0} XDG_CACHE_HOME={2} ASAN_OPTIONS={3}\n",
                      folder, port,
                      QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation).toStdString(),
                      qgetenv("ASAN_OPTIONS").toStdString()));
    write("ssh_config",
          fmt::format("Host stranger\nIdentityFile {0}/stranger\nHost !stranger *\nIdentityFile {0}/user\n"
                      "Host impostor\nHostKeyAlias impostor\nHost closed\nPort {2}\n"
                      "Host *\nHostName 127.0.0.1\nPort {1}\nHostKeyAlias server\nIdentitiesOnly yes\n"
                      "IdentityAgent none\nUserKnownHostsFile {0}/known_hosts\n"
                      "KexAlgorithms curve25519-sha256\n",
                      folder, port, closedPort));
    fs::permissions(write("local/ssh", fmt::format("#!/bin/sh\nexec /usr/bin/ssh -F {}/ssh_config \"$@\"\n", folder)),
                    fs::perms::owner_all);

    m_server.setStandardErrorFile(path("log").c_str());
    m_server.start("/usr/sbin/sshd", {"-D", "-e", "-f", path("sshd_config").c_str()});
    while (read("log").find("Server listening") == std::string::npos) {
        if (m_server.state() == QProcess::NotRunning || m_server.waitForFinished(10))
            qFatal("sshd did not start. The tests need openssh-server. %s", read("log").c_str());
    }
}

SshServer::~SshServer()
{
    cutLinks();
    m_server.kill();
    m_server.waitForFinished();
}

QByteArray SshServer::searchPath() const
{
    return QByteArray(path("local").c_str()) + ":" + qgetenv("PATH");
}

int SshServer::workerCount() const
{
    int count = 0;
    forEachProcess([&](int, int, const fs::path& program) { count += program == path("remote/kiln-worker") ? 1 : 0; });
    return count;
}

void SshServer::cutLinks() const
{
    // A connection has one process, and for a user other than root a second below it.
    std::multimap<qint64, int> children;
    forEachProcess([&](int id, int parent, const fs::path& program) {
        if (program.empty() || program.filename().string().starts_with("sshd"))
            children.emplace(parent, id);
    });
    for (std::vector<qint64> left{m_server.processId()}; !left.empty() && left.back() > 0;) {
        const auto [first, last] = children.equal_range(left.back());
        left.pop_back();
        for (auto child = first; child != last; ++child) {
            ::kill(child->second, SIGKILL);
            left.push_back(child->second);
        }
    }
}

} // namespace kiln::test
