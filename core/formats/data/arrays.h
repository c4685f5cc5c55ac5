#pragma once

#include "core/formats/data/contents.h"

// Files whose items lie uncompressed behind a header.

namespace kiln {

Contents examineIdx(const std::filesystem::path& path);

/// Refuses a file that is too short for its items.
void checkLength(const Contents& contents);

/// Gives the items in row-major order and this machine's byte order, if it can in multiples of `together`.
void readArray(const Contents& contents, std::size_t together, const PieceSink& sink, const std::stop_token& stop);

} // namespace kiln
