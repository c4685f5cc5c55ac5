#pragma once

#include "core/ipc/messages.h"
#include "core/model/assertion.h"
#include "core/os/parent_link.h"

#include <mutex>

namespace kiln::ipc {

/// A helper process's end of the conversation. Make it before anything else can print: it takes the protocol off
/// the standard streams, sends what is then printed as Output notices, and ends the process once the parent is gone.
class Server
{
public:
    Server();

    /// Answers requests for ever. An exception from `answer` becomes the reply.
    [[noreturn]] void serve(const std::function<Message(Message&)>& answer);

    /// Sends a notice for the current request. Any thread may call it.
    void notify(const Message& notice);

private:
    [[noreturn]] void watch();
    Message receive();
    void reply(const Message& message);
    void forwardOutput(bool isLast = false);
    void send(const Message& message);

    os::ParentLink m_parent;
    std::mutex m_mutex; ///< guards sending and the fields below
    std::uint64_t m_request = 0; ///< 0 between requests
    std::size_t m_outputBytes = 0;
    AssertionFilter m_assertions;
};

} // namespace kiln::ipc
