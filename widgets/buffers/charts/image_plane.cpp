#include "widgets/buffers/charts/image_plane.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "widgets/buffers/charts/controls.h"

#include <bit>
#include <numeric>

namespace kiln {
namespace {

/// The length of a last axis that looks like colour channels, or 0.
std::uint32_t colorAxisOf(const BufferLayout& layout)
{
    const bool isLike = !layout.image && layout.shape.size() >= 3 && layout.type.components.size() == 1
                     && !layout.type.isAggregate() && (layout.shape.back() == 3 || layout.shape.back() == 4);
    return isLike ? static_cast<std::uint32_t>(layout.shape.back()) : 0;
}

std::vector<std::uint32_t> firstNumbers(std::size_t count)
{
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// Returns the colour lanes in the order red, green, blue, alpha, as far as the layout has them.
std::vector<std::uint32_t> colorLanesOf(const BufferLayout& layout)
{
    const std::vector<Component>& components = layout.type.components;
    std::vector<std::uint32_t> lanes;
    for (const char* name : {"r", "g", "b", "a"}) {
        const Component* found = findNamed(components, name);
        if (!found)
            break;
        lanes.push_back(static_cast<std::uint32_t>(found - components.data()));
    }
    if (lanes.size() >= (layout.image ? 2U : 3U))
        return lanes;
    const bool isVector = !layout.type.isAggregate() && (components.size() == 3 || components.size() == 4);
    return firstNumbers(isVector ? components.size() : colorAxisOf(layout));
}

} // namespace

std::vector<ImageChannel> channelsOf(const ViewedData& data)
{
    const BufferLayout& layout = data.layout;
    const auto count = static_cast<std::uint32_t>(layout.type.components.size());
    const std::uint32_t listed = std::min(count, mostListedComponents);
    const bool isDifference = data.source.part == DataSource::Part::Difference;
    const std::uint32_t axis = isDifference ? 0 : colorAxisOf(layout);

    std::vector<ImageChannel> channels;
    if (isDifference && count > 1) {
        channels.push_back({listed == count ? QObject::tr("All") : QObject::tr("First %1").arg(listed),
                            ImageChannel::Kind::Heat, firstNumbers(listed)});
    } else if (const auto lanes = colorLanesOf(layout); !isDifference && !lanes.empty()) {
        channels.push_back({QString("RGBA").first(std::ssize(lanes)), ImageChannel::Kind::Color, lanes, axis > 0});
        if (lanes.size() == 4) {
            // The fourth lane of a plain vector is seldom opacity, unless the lanes are bytes.
            const bool isOpacity = layout.image || layout.type.components.front().scalar == Scalar::UChar;
            channels.insert(isOpacity ? channels.end() : channels.begin(),
                            {"RGB", ImageChannel::Kind::Color, {lanes.begin(), lanes.end() - 1}, axis > 0});
        }
    }
    for (std::uint32_t i = 0; i < axis; ++i)
        channels.push_back({QString("[%1]").arg(i), ImageChannel::Kind::Heat, {i}, true});
    for (std::uint32_t i = 0; i < listed; ++i)
        channels.push_back(
            {axis > 0 ? QObject::tr("Slices") : componentName(layout, i), ImageChannel::Kind::Heat, {i}});
    return channels;
}

Position ImagePlane::positionOf(Pixel pixel, std::uint32_t component) const
{
    return folded > 1 ? Position{indexOf(pixel) * folded + component, 0} : Position{indexOf(pixel), component};
}

Pixel ImagePlane::pixelOf(Position position) const
{
    const std::uint64_t index = position.element / folded;
    return {index % width, index / width % height, index / width / height};
}

ImagePlane planeOf(const ViewedData& data, const ImageChannel& channel, std::uint64_t flatWidth)
{
    ImagePlane plane{data.source, data.layout.type};
    Shape shape = data.layout.shape;
    const std::uint32_t axis = colorAxisOf(data.layout);
    if (channel.foldsLastAxis) {
        const std::size_t size = plane.type.size;
        plane.type = aggregateType(Type::Kind::Array, plane.type.name + indexPlace(axis), size * axis,
                                   {{"", 0, data.layout.type}});
        plane.source.as = plane.type;
        plane.folded = axis;
        shape.pop_back();
    } else if (axis > 0 && data.source.part == DataSource::Part::Difference) {
        // A difference cannot be read as another type, and slices three pixels wide would hide what is wrong.
        shape.pop_back();
        shape.back() *= axis;
        plane.spread = axis;
    }
    plane.count = elementCount(shape);
    if (shape.size() < 2) {
        plane.width = std::clamp<std::uint64_t>(flatWidth, 1, plane.count);
        plane.height = (plane.count - 1) / plane.width + 1;
    } else {
        plane.width = shape.back();
        plane.height = shape[shape.size() - 2];
        plane.slices = plane.count / plane.width / plane.height;
    }
    return plane;
}

std::uint64_t likelyWidth(std::uint64_t count, const Shape& hints)
{
    for (const std::uint64_t hint : hints) {
        if (hint > 1 && hint < count && count % hint == 0)
            return hint;
    }
    const auto side = static_cast<std::uint64_t>(std::llround(std::sqrt(static_cast<double>(count))));
    return count <= 16 ? count : side * side == count ? side : std::bit_ceil(side);
}

} // namespace kiln
