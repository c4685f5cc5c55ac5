#pragma once

#include "core/ipc/messages.h"

namespace kiln::ipc {

/// A frame is this header and then a body, which holds the message's fields.
struct FrameHeader
{
    std::array<char, 4> magic{'K', 'I', 'L', 'N'};
    std::uint16_t version = protocolVersion;
    std::uint16_t kind = 0; ///< the position in Message
    std::uint64_t id = 0; ///< of the request
    std::uint64_t bodyBytes = 0;
};

struct Frame
{
    std::uint64_t id = 0;
    Message message;
};

using ByteSink = std::function<void(std::span<const std::byte>)>;
/// Fills its whole argument, or throws.
using ByteSource = std::function<void(std::span<std::byte>)>;

/// Hands a frame to `write` in pieces, so that large data are not copied. It refuses a message before the first.
void encode(std::uint64_t id, const Message& message, const ByteSink& write);
Bytes encode(std::uint64_t id, const Message& message);

/// Reads one frame. A frame that is damaged or from another version throws Damage.
Frame decode(const ByteSource& read);

} // namespace kiln::ipc
