#include "core/os/parent_link.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace kiln::os {
namespace {

/// Skips destructors and exit handlers, in which drivers hang or crash, and takes a compiler's subprocesses along.
[[noreturn]] void leave()
{
    if (::getpgrp() == ::getpid())
        ::kill(0, SIGKILL);
    ::_exit(0);
}

template<typename Call, typename Byte>
void transferAll(Call call, const Descriptor& pipe, std::span<Byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = call(pipe.number(), bytes.data(), bytes.size());
        if (count > 0)
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        else if (count == 0 || errno != EINTR)
            leave();
    }
}

} // namespace

ParentLink::ParentLink()
    : m_input(Descriptor::checked(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)))
    , m_output(Descriptor::checked(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)))
{
    ::dup2(Descriptor::checked(::open("/dev/null", O_RDONLY)).number(), STDIN_FILENO);
    ::dup2(m_printed.out.number(), STDOUT_FILENO);
    m_printed.in.setNonBlocking();
    // Helpers are expected to crash, and a core dump of gigabytes would hold up the report.
    const rlimit none{};
    ::setrlimit(RLIMIT_CORE, &none);
}

void ParentLink::read(std::span<std::byte> bytes) const
{
    transferAll(::read, m_input, bytes);
}

void ParentLink::write(std::span<const std::byte> bytes) const
{
    transferAll(::write, m_output, bytes);
}

void ParentLink::waitUntilPrinted() const
{
    // Poll always reports a pipe whose other end has closed. Some ssh servers use a socket instead, and shut it down.
    std::array<pollfd, 2> watched{{{m_input.number(), POLLRDHUP, 0}, {m_printed.in.number(), POLLIN, 0}}};
    while (::poll(watched.data(), watched.size(), -1) <= 0) {}
    if (watched[0].revents != 0)
        leave();
}

std::string ParentLink::takePrinted() const
{
    std::string text(static_cast<std::size_t>(::fcntl(m_printed.in.number(), F_GETPIPE_SZ)), '\0');
    text.resize(std::max<ssize_t>(::read(m_printed.in.number(), text.data(), text.size()), 0));
    return text;
}

} // namespace kiln::os
