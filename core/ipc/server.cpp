#include "core/ipc/server.h"

#include "core/ipc/codec.h"
#include "core/model/limits.h"

#include <poll.h>

#include <csignal>
#include <cstdio>
#include <thread>

namespace kiln::ipc {
namespace {

/// Skips destructors and exit handlers, in which drivers hang or crash, and takes a compiler's subprocesses along.
[[noreturn]] void leave()
{
    if (::getpgrp() == ::getpid())
        ::kill(0, SIGKILL);
    ::_exit(0);
}

template<typename Call, typename Byte>
void transferAll(Call call, const Descriptor& descriptor, std::span<Byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = call(descriptor.number(), bytes.data(), bytes.size());
        if (count > 0)
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        else if (count == 0 || errno != EINTR)
            leave();
    }
}

} // namespace

Server::Server()
    : m_requests(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3))
    , m_replies(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3))
{
    ::dup2(Descriptor(::open("/dev/null", O_RDONLY)).number(), STDIN_FILENO);
    ::dup2(m_printed.out.number(), STDOUT_FILENO);
    m_printed.in.setNonBlocking();
    std::thread(&Server::watch, this).detach();
}

void Server::serve(const std::function<Message(Message&)>& answer)
{
    for (;;) {
        Message request = receive();
        Message result;
        if (Outcome outcome = attempt([&] { result = answer(request); }); !outcome.ok())
            result = std::move(outcome);
        reply(result);
    }
}

Message Server::turn(const Message& result)
{
    reply(result);
    return receive();
}

Message Server::receive()
{
    Frame frame;
    const Outcome outcome =
        attempt([&] { frame = decode([&](auto bytes) { transferAll(::read, m_requests, bytes); }); });
    if (!outcome.ok()) {
        fmt::print(stderr, "{}\n", outcome.message);
        ::_exit(2);
    }
    const std::scoped_lock lock(m_mutex);
    m_request = frame.id;
    m_outputBytes = 0;
    return std::move(frame.message);
}

void Server::reply(const Message& message)
{
    std::fflush(stdout);
    forwardOutput(true);
    const std::scoped_lock lock(m_mutex);
    if (const Outcome outcome = attempt([&] { send(message); }); !outcome.ok())
        send(outcome);
    m_request = 0;
}

void Server::notify(const Message& notice)
{
    std::fflush(stdout);
    forwardOutput(); // before the launch that is announced can crash and take it along
    const std::scoped_lock lock(m_mutex);
    send(notice);
}

void Server::watch()
{
    // Poll always reports a pipe whose other end has closed. Some ssh servers use a socket instead, and shut it down.
    std::array<pollfd, 2> watched{{{m_requests.number(), POLLRDHUP, 0}, {m_printed.in.number(), POLLIN, 0}}};
    for (;;) {
        if (::poll(watched.data(), watched.size(), -1) <= 0)
            continue;
        if (watched[0].revents != 0)
            leave();
        forwardOutput();
    }
}

// One read takes all that a pipe holds. It goes on past the limit, since a kernel blocks on a full pipe.
void Server::forwardOutput(bool isLast)
{
    const std::scoped_lock lock(m_mutex);
    std::string text(static_cast<std::size_t>(::fcntl(m_printed.in.number(), F_GETPIPE_SZ)), '\0');
    const ssize_t count = ::read(m_printed.in.number(), text.data(), text.size());
    text = m_assertions.pass(std::string_view(text).substr(0, std::max<ssize_t>(count, 0)));
    if (isLast)
        text += m_assertions.flush();
    std::string assertion = m_assertions.takeReport();
    const bool wasCut = m_outputBytes > limits::outputBytes;
    if (m_request == 0 || (assertion.empty() && (wasCut || text.empty())))
        return;
    const std::size_t room = wasCut ? 0 : limits::outputBytes - m_outputBytes;
    m_outputBytes += text.size();
    send(Output{text.substr(0, room), m_outputBytes > limits::outputBytes, std::move(assertion)});
}

void Server::send(const Message& message)
{
    encode(m_request, message, [this](auto piece) { transferAll(::write, m_replies, piece); });
}

} // namespace kiln::ipc
