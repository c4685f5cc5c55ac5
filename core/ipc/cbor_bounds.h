#pragma once

#include <cstdint>
#include <span>

namespace kiln::ipc {

/// Throws Damage unless the bytes are one CBOR value that a recursive reader can take: of bounded depth and count, with
/// every length given and true.
void checkCborBounds(std::span<const std::uint8_t> bytes);

} // namespace kiln::ipc
