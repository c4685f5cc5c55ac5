#pragma once

#include "widgets/buffers/view/buffer_view.h"

namespace kiln {

/// Which components of each element make up its pixel.
struct ImageChannel
{
    enum class Kind : std::uint8_t {
        Heat, ///< of whichever component is farthest from zero
        Color, ///< red, green, and perhaps blue and alpha
    };

    QString name;
    Kind kind = Kind::Heat;
    std::vector<std::uint32_t> components;
    bool foldsLastAxis = false; ///< the components are places along that axis
};

/// The default comes first.
std::vector<ImageChannel> channelsOf(const ViewedData& data);

struct Pixel
{
    std::uint64_t x = 0, y = 0, z = 0;

    bool operator==(const Pixel&) const = default;
};

/// A buffer as a stack of rectangles of pixels.
struct ImagePlane
{
    DataSource source; ///< whose elements are the pixels
    Type type;
    std::uint64_t width = 1, height = 1, slices = 1;
    std::uint64_t count = 1; ///< a flat buffer may end within its last row
    std::uint32_t folded = 1; ///< the buffer's elements in each pixel
    std::uint32_t spread = 1; ///< pixels side by side for each x of the buffer

    std::uint64_t indexOf(Pixel pixel) const { return (pixel.z * height + pixel.y) * width + pixel.x; }
    bool has(Pixel pixel) const { return pixel.x < width && pixel.y < height && indexOf(pixel) < count; }
    /// In the buffer's own terms, as `position` is.
    Position positionOf(Pixel pixel, std::uint32_t component) const;
    Pixel pixelOf(Position position) const;
};

/// `flatWidth` is for a buffer with one axis.
ImagePlane planeOf(const ViewedData& data, const ImageChannel& channel, std::uint64_t flatWidth);

/// Guesses a flat buffer's width: the first of `hints` that divides it, else a square's side or a power of two near it.
std::uint64_t likelyWidth(std::uint64_t count, const Shape& hints);

} // namespace kiln
