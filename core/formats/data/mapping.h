#pragma once

#include "core/formats/data/contents.h"

namespace kiln {

/// One number's way from the file into the buffer.
struct Move
{
    Component from, to;
};

/// How a group of the file's items becomes a group of the buffer's elements. The same goes for every group.
struct Mapping
{
    std::size_t items = 1;
    std::size_t bytes = 0; ///< in the buffer
    std::vector<Move> moves; ///< none copies the bytes as they are
    Bytes background; ///< what the moves write over, where that is not zeros
};

/// The type of a buffer that names none. Absent if the file does not tell.
std::optional<Type> ownType(const Contents& contents);

/// The file's shape in elements of the type.
Shape shapeInElements(const Contents& contents, const BufferLayout& layout);

/// Refuses a buffer that the file does not fit.
void checkShape(const Contents& contents, const BufferLayout& layout);

/// For a file that passed checkShape() and is no table.
Mapping mappingOf(const Contents& contents, const BufferLayout& layout, const std::optional<Number>& scale);

} // namespace kiln
