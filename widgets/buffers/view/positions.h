#pragma once

#include "core/model/queries.h"

// Places in a buffer, as the user reads and types them.

namespace kiln {

/// "[12, 40]"
std::string formatIndex(const Shape& shape, std::uint64_t element);
/// "photo[12, 40].g"
std::string formatPosition(const BufferLayout& layout, Position position);
/// What stands between a place and its number in a read-out: " = ", or " differs by ".
std::string_view verbFor(const DataSource& source);
/// An element, from a flat index or one for each axis. Each may be an expression over `params`.
std::uint64_t parseIndex(std::string_view text, const Shape& shape, const Scope& params);

std::uint64_t byteOffsetOf(const BufferLayout& layout, Position position);
/// The number that holds a byte, or that comes before it if the byte is padding. The buffer is not empty.
Position positionOfByte(const BufferLayout& layout, std::uint64_t offset);

/// The next or previous number, going round the end. The buffer is not empty.
Position neighbourOf(const BufferLayout& layout, Position position, bool backwards);

} // namespace kiln
