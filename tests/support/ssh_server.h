#pragma once

#include "tests/support/scratch.h"

#include <QProcess>

namespace kiln::test {

/// A real OpenSSH server on loopback, with keys of its own and only kiln-worker installed. Its ssh reads none of the
/// user's settings, and knows these hosts: "server"; "stranger", whose key the server refuses; "impostor", whose host
/// key is not known; and "closed", where nothing listens.
class SshServer : public Scratch
{
public:
    SshServer();
    ~SshServer();
    SshServer(const SshServer&) = delete;
    SshServer& operator=(const SshServer&) = delete;

    /// A value for PATH with that ssh first.
    QByteArray searchPath() const;
    /// Those that it has started and that are alive.
    int workerCount() const;
    /// Ends the server's side of every connection, and leaves the workers to notice.
    void cutLinks() const;

private:
    QProcess m_server;
};

} // namespace kiln::test
