#include "core/ipc/server.h"

#include "core/ipc/codec.h"
#include "core/model/limits.h"

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace kiln::ipc {

Server::Server()
{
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

Message Server::receive()
{
    Frame frame;
    const Outcome outcome = attempt([&] { frame = decode([&](auto bytes) { m_parent.read(bytes); }); });
    if (!outcome.ok()) {
        fmt::print(stderr, "{}\n", outcome.message);
        std::_Exit(2);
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
    forwardOutput(); // The launch that is announced may crash, and the text would be lost.
    const std::scoped_lock lock(m_mutex);
    send(notice);
}

void Server::watch()
{
    for (;;) {
        m_parent.waitUntilPrinted();
        forwardOutput();
    }
}

// Reading goes on past the limit, since a kernel blocks on a full pipe.
void Server::forwardOutput(bool isLast)
{
    const std::scoped_lock lock(m_mutex);
    std::string text = m_assertions.pass(m_parent.takePrinted());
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
    encode(m_request, message, [this](auto piece) { m_parent.write(piece); });
}

} // namespace kiln::ipc
