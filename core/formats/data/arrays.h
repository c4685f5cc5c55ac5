#pragma once

#include "core/formats/data/contents.h"

// Files whose items lie uncompressed behind a header.

namespace kiln {

Contents examineIdx(const std::filesystem::path& path);

/// Refuses a file whose `size` is too short for its items.
void checkLength(const Contents& contents, std::uint64_t size);

/// Passes the items to `sink` in row-major order and native byte order, in multiples of `together` where possible.
void readArray(const Contents& contents, std::size_t together, const PieceSink& sink, const std::stop_token& stop);

} // namespace kiln
