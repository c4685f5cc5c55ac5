#pragma once

#include "core/formats/data/contents.h"

namespace kiln {

/// The limit on a picture's size, since a picture is decoded and encoded in one piece.
constexpr std::uint64_t largestPictureBytes = std::uint64_t{2} << 30;

/// Reads a PNG, JPEG or BMP file, whatever its extension says.
Contents examinePicture(const std::filesystem::path& path, const std::stop_token& stop);
void readPicture(const Contents& contents, const PieceSink& sink, const std::stop_token& stop);

Contents pictureContents(const std::filesystem::path& path, Shape shape, std::size_t channels, unsigned white);

/// What each of a pixel's `lanes` in a buffer stands for: r, g, b, a, l for grey, or x for nothing.
std::string channelsOf(const BufferLayout& layout, std::size_t lanes);

} // namespace kiln
