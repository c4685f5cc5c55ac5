#include "core/model/memory.h"

#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace {

struct Order
{
    std::string_view name;
    std::string_view lanes; ///< a letter for each, in memory order
};

constexpr std::array<Order, 20> orders{{
    {"R", "r"},       {"A", "a"},        {"RG", "rg"},      {"RA", "ra"},       {"RGB", "rgb"},
    {"RGBA", "rgba"}, {"BGRA", "bgra"},  {"ARGB", "argb"},  {"INTENSITY", "i"}, {"LUMINANCE", "l"},
    {"Rx", "rx"},     {"RGx", "rgx"},    {"RGBx", "rgbx"},  {"DEPTH", "d"},     {"DEPTH_STENCIL", "d"},
    {"sRGB", "rgb"},  {"sRGBx", "rgbx"}, {"sRGBA", "rgba"}, {"sBGRA", "bgra"},  {"ABGR", "abgr"},
}};

struct Channel
{
    std::string_view name;
    Scalar scalar;
    double fullScale = 1;
    std::size_t packedLanes = 0; ///< how many channels share the one number
};

constexpr std::array<Channel, 17> channels{{
    {"snorm_int8", Scalar::Char, 127},
    {"snorm_int16", Scalar::Short, 32767},
    {"unorm_int8", Scalar::UChar, 255},
    {"unorm_int16", Scalar::UShort, 65535},
    {"unorm_short_565", Scalar::UShort, 1, 3},
    {"unorm_short_555", Scalar::UShort, 1, 3},
    {"unorm_int_101010", Scalar::UInt, 1, 3},
    {"signed_int8", Scalar::Char},
    {"signed_int16", Scalar::Short},
    {"signed_int32", Scalar::Int},
    {"unsigned_int8", Scalar::UChar},
    {"unsigned_int16", Scalar::UShort},
    {"unsigned_int32", Scalar::UInt},
    {"half_float", Scalar::Half},
    {"float", Scalar::Float},
    {"unorm_int24", Scalar::UInt, 16777215},
    {"unorm_int_101010_2", Scalar::UInt, 1, 4},
}};

// In the order of ImageKind.
constexpr std::array<std::string_view, imageKindCount> imageTypes{"image1d_t", "image1d_buffer_t", "image1d_array_t",
                                                                  "image2d_t", "image2d_array_t",  "image3d_t"};

const std::vector<std::string>& memoryKindNames()
{
    static const std::vector<std::string> names{"buffer", "svm", "svm_fine"};
    return names;
}

std::size_t positionOf(std::string_view name, const std::vector<std::string>& names, std::string_view what)
{
    const auto found = std::ranges::find(names, lowerCase(name), [](const auto& known) { return lowerCase(known); });
    if (found == names.end())
        refuse("There is no {} {}. {}", what, inQuotes(name), suggestion(name, names));
    return static_cast<std::size_t>(found - names.begin());
}

const Channel& channelOf(const ImageFormat& format)
{
    return channels.at(positionOf(format.channel, imageChannelNames(), "channel type"));
}

} // namespace

std::string_view memoryKindName(MemoryKind kind)
{
    return memoryKindNames().at(static_cast<std::size_t>(kind));
}

MemoryKind memoryKindNamed(std::string_view name)
{
    return static_cast<MemoryKind>(positionOf(name, memoryKindNames(), "kind of memory"));
}

const std::vector<std::string>& imageOrderNames()
{
    static const std::vector<std::string> names = namesOf(orders);
    return names;
}

const std::vector<std::string>& imageChannelNames()
{
    static const std::vector<std::string> names = namesOf(channels);
    return names;
}

std::string imageOrderNamed(std::string_view name)
{
    return imageOrderNames()[positionOf(name, imageOrderNames(), "channel order")];
}

std::string imageChannelNamed(std::string_view name)
{
    return imageChannelNames()[positionOf(lowerCase(name) == "half" ? "half_float" : name, imageChannelNames(),
                                          "channel type")];
}

Type pixelType(const ImageFormat& format)
{
    const Order& order = orders.at(positionOf(format.order, imageOrderNames(), "channel order"));
    const Channel& channel = channelOf(format);
    if (channel.packedLanes > 0) {
        if (order.lanes.size() - static_cast<std::size_t>(order.lanes.ends_with('x')) != channel.packedLanes)
            refuse("{} packs {} channels, so it does not go with the order {}.", channel.name, channel.packedLanes,
                   order.name);
        return vectorType(channel.scalar);
    }
    Type type = vectorType(channel.scalar, order.lanes.size());
    type.size = order.lanes.size() * scalarSize(channel.scalar); // three channels have no padding
    for (std::size_t lane = 0; order.lanes.size() > 1 && lane < order.lanes.size(); ++lane)
        type.components[lane].name = std::string(1, order.lanes[lane]);
    return type;
}

double fullScale(const ImageFormat& format)
{
    return channelOf(format).fullScale;
}

std::string_view imageTypeName(ImageKind kind)
{
    return imageTypes.at(static_cast<std::size_t>(kind));
}

std::optional<ImageKind> imageKindOfType(std::string_view typeName)
{
    const auto* found = std::ranges::find(imageTypes, replaced(typeName, "_depth", ""));
    return found == imageTypes.end() ? std::nullopt : std::optional(static_cast<ImageKind>(found - imageTypes.begin()));
}

ImageKind imageKindOfShape(std::size_t axes, bool isArray)
{
    if (isArray && axes != 2 && axes != 3)
        refuse("An image array has the shape [images, width] or [images, height, width], not {}.",
               plural(axes, "number"));
    if (axes < 1 || axes > 3)
        refuse("An image has 1 to 3 axes, not {}. Its channels are no axis.", axes);
    if (isArray)
        return axes == 2 ? ImageKind::LineArray : ImageKind::PlaneArray;
    return std::array{ImageKind::Line, ImageKind::Plane, ImageKind::Volume}[axes - 1];
}

std::size_t axesOf(ImageKind kind)
{
    return std::array<std::size_t, imageKindCount>{1, 1, 2, 2, 3, 3}.at(static_cast<std::size_t>(kind));
}

const std::vector<std::string>& samplerAddressNames()
{
    static const std::vector<std::string> names{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
    return names;
}

const std::vector<std::string>& samplerFilterNames()
{
    static const std::vector<std::string> names{"nearest", "linear"};
    return names;
}

Sampler::Address samplerAddressNamed(std::string_view name)
{
    return static_cast<Sampler::Address>(positionOf(name, samplerAddressNames(), "addressing mode"));
}

Sampler::Filter samplerFilterNamed(std::string_view name)
{
    return static_cast<Sampler::Filter>(positionOf(name, samplerFilterNames(), "filter"));
}

} // namespace kiln
