#pragma once

#include "core/formats/data/contents.h"

namespace kiln {

/// Describes where one number lies in the file and where it goes in the buffer.
struct Move
{
    Component from, to;
};

/// How a group of the file's items becomes a group of the buffer's elements. The same goes for every group.
struct Mapping
{
    std::size_t items = 1;
    std::size_t bytes = 0; ///< in the buffer
    std::vector<Move> moves; ///< if empty, the bytes are copied unchanged
    Bytes background; ///< the bytes that the moves write over, if not zeros
};

/// The type for a buffer that declares none. It is absent if the file does not give one.
std::optional<Type> ownType(const Contents& contents);

/// The file's shape in elements of the type.
Shape shapeInElements(const Contents& contents, const BufferLayout& layout);

/// Refuses a buffer that the file does not fit.
void checkShape(const Contents& contents, const BufferLayout& layout);

/// The file must have passed checkShape(), and must not be a table.
Mapping mappingOf(const Contents& contents, const BufferLayout& layout, const std::optional<Number>& scale);

} // namespace kiln
