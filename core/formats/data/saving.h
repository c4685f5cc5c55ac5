#pragma once

#include "core/formats/data/data_file.h"
#include "core/formats/files.h"

namespace kiln {

/// Calls `visit` with all of a buffer's elements in turn, some MiB at a time.
void forEachPiece(const BufferLayout& layout, const ElementSource& source,
                  const std::function<void(std::uint64_t first, Bytes& elements)>& visit);

void writeRaw(const BufferLayout& layout, const ElementSource& source, const ByteSink& write);
void writeNpy(const BufferLayout& layout, const ElementSource& source, const ByteSink& write);
void writeTable(const BufferLayout& layout, const ElementSource& source, char separator, const ByteSink& write);
void writePng(const BufferLayout& layout, const ElementSource& source, const ByteSink& write);

} // namespace kiln
