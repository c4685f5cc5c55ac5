#pragma once

#include "core/ipc/messages.h"

namespace kiln::ipc {

/// A frame is this header, the message's fields as CBOR, and its bulk data as they lie in memory.
struct FrameHeader
{
    std::array<char, 4> magic{'K', 'I', 'L', 'N'};
    std::uint16_t version = protocolVersion;
    std::uint16_t kind = 0; ///< the position in Message
    std::uint64_t id = 0; ///< of the request
    std::uint32_t fieldBytes = 0;
    std::uint32_t bulkBytes = 0;
};

struct Frame
{
    std::uint64_t id = 0;
    Message message;
};

/// Hands a frame to `write` in pieces, so that its bulk data are not copied. It refuses a message before the first.
void encode(std::uint64_t id, const Message& message, const std::function<void(std::span<const std::byte>)>& write);
Bytes encode(std::uint64_t id, const Message& message);

/// Reads one frame through `read`, which fills its whole argument or throws. A frame that is damaged or from another
/// version throws Damage.
Frame decode(const std::function<void(std::span<std::byte>)>& read);

} // namespace kiln::ipc
