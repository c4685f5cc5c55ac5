#pragma once

#include "core/formats/data/contents.h"

// Reads PGM and PPM files, since Qt's reader would scale or truncate their values to 8 bits.

namespace kiln {

Contents examinePnm(const std::filesystem::path& path);

/// Gives the pixels of a file that has them as text.
void readPlainPnm(const Contents& contents, const PieceSink& sink);

} // namespace kiln
