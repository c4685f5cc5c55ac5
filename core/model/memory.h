#pragma once

#include "core/model/types.h"

#include <array>

// The kinds of memory beyond a plain buffer, and samplers. Each …Named() function takes a workspace's name for a value,
// in any letter case. For an unknown name it throws, and suggests the nearest known one.

namespace kiln {

enum class MemoryKind : std::uint8_t { Buffer, Svm, FineSvm };

std::string_view memoryKindName(MemoryKind kind); ///< "buffer", "svm", "svm_fine"
MemoryKind memoryKindNamed(std::string_view name);

struct ImageFormat
{
    std::string order; ///< "RGBA"
    std::string channel; ///< "unorm_int8"

    std::string text() const { return order + " " + channel; }
    bool operator==(const ImageFormat&) const = default;
};

/// In the order of OpenCL's constants, from CL_R and CL_SNORM_INT8 on.
const std::vector<std::string>& imageOrderNames();
const std::vector<std::string>& imageChannelNames();
std::string imageOrderNamed(std::string_view name);
std::string imageChannelNamed(std::string_view name);

/// A pixel as it is stored: uchar4 for RGBA unorm_int8. Lanes are named for their channels ("b", "g", "r", "a"). An
/// Error for an order and a channel type that do not go together.
Type pixelType(const ImageFormat& format);
/// The stored value that a kernel reads as 1.0: 255 for unorm_int8. 1 for a type that is not normalised.
double fullScale(const ImageFormat& format);

enum class ImageKind : std::uint8_t { Line, LineBuffer, LineArray, Plane, PlaneArray, Volume };
constexpr std::size_t imageKindCount = 6;

std::string_view imageTypeName(ImageKind kind); ///< "image2d_t"
/// The kind that a parameter's type takes; a depth image is a plain one with the order DEPTH.
std::optional<ImageKind> imageKindOfType(std::string_view typeName);
/// The kind that has this many axes, or an Error. An array's slowest axis counts.
ImageKind imageKindOfShape(std::size_t axes, bool isArray);
std::size_t axesOf(ImageKind kind);
constexpr bool isImageArray(ImageKind kind)
{
    return kind == ImageKind::LineArray || kind == ImageKind::PlaneArray;
}

/// What a device can read, by ImageKind.
using ImageFormats = std::array<std::vector<ImageFormat>, imageKindCount>;

struct ImageLayout
{
    ImageFormat format;
    ImageKind kind = ImageKind::Plane;

    bool operator==(const ImageLayout&) const = default;
};

struct Sampler
{
    /// Both enums are in the order of OpenCL's constants.
    enum class Address : std::uint8_t { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };
    enum class Filter : std::uint8_t { Nearest, Linear };

    bool normalized = false;
    Address address = Address::ClampToEdge;
    Filter filter = Filter::Nearest;

    auto operator<=>(const Sampler&) const = default;
};

const std::vector<std::string>& samplerAddressNames(); ///< in the order of Sampler::Address
const std::vector<std::string>& samplerFilterNames();
Sampler::Address samplerAddressNamed(std::string_view name);
Sampler::Filter samplerFilterNamed(std::string_view name);

} // namespace kiln
