#include "core/formats/data/mapping.h"

#include "core/formats/data/convert.h"
#include "core/formats/data/fields.h"
#include "core/formats/data/picture.h"
#include "core/formats/data/table.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <numeric>

namespace kiln {
namespace {

using Meaning = Contents::Meaning;

/// Returns the shape without its axes of length 1.
Shape squeezed(Shape shape)
{
    std::erase(shape, 1);
    return shape;
}

/// The `index`th number of a row of such elements.
Component componentAt(const Type& type, std::size_t index)
{
    Component component = type.components[index % type.components.size()];
    component.offset += index / type.components.size() * type.size;
    return component;
}

/// How many of the file's records an element takes: more than one if its type is an array.
std::size_t recordsIn(const Type& type)
{
    return type.kind == Type::Kind::Array ? type.length() * recordsIn(type.members.front().type) : 1;
}

/// Takes `lanes` of what `shape` counts into each element.
Shape groupedShape(const Shape& shape, std::size_t lanes, const Contents& contents, const Type& type)
{
    Shape outer = shape;
    std::uint64_t inner = 1;
    for (; inner < lanes && outer.size() > 1; outer.pop_back())
        inner *= outer.back();
    if (inner == lanes)
        return outer;
    // A matrix is often read as vectors. With a struct, the same mismatch would more likely mean a transposed file.
    if (shape.back() % lanes != 0 || (type.isAggregate() && shape.size() > 1 && elementCount(shape) != lanes)) {
        if (elementCount(shape) == lanes)
            return {1};
        refuse("{} has the shape {}, whose last axis does not fit the {} {} of {}.", contents.name(),
               formatShape(shape), lanes, type.isAggregate() ? "numbers" : "lanes", type.name);
    }
    outer = shape;
    outer.back() /= lanes;
    return outer;
}

/// How many of the buffer's numbers there are for each pixel. A scalar buffer says so through its shape.
std::size_t lanesPerPixel(const Contents& picture, const BufferLayout& layout)
{
    const std::size_t lanes = layout.type.components.size();
    if (lanes > 4)
        refuse("{} is a picture, and {} has {} numbers where a pixel has at most 4.", picture.name(), layout.type.name,
               lanes);
    if (lanes > 1 || layout.image)
        return lanes;
    const std::uint64_t pixels = elementCount(picture.shape);
    const std::uint64_t implied = layout.shape.empty() || layout.count() % pixels != 0 ? 0 : layout.count() / pixels;
    return implied >= 1 && implied <= 4 ? implied : picture.item.components.size();
}

Mapping pixelMapping(const Contents& picture, const BufferLayout& layout, const std::optional<Number>& scale)
{
    const std::string channels = channelsOf(layout, lanesPerPixel(picture, layout));
    const auto& stored = picture.item.components;
    const bool isColour = stored.size() >= 3;
    if (isColour && !(contains(channels, 'r') && contains(channels, 'g') && contains(channels, 'b')))
        refuse("{} is in colour, and {} has {} for each pixel. Give it 3 or 4, or save the picture in grey.",
               picture.name(), inQuotes(layout.name), plural(channels.size(), "channel"));

    Mapping mapping{.bytes = channels.size() / layout.type.components.size() * layout.type.size};
    for (std::size_t lane = 0; lane < channels.size(); ++lane) {
        const Component to = componentAt(layout.type, lane);
        const char channel = channels[lane];
        if (channel == 'x')
            continue;
        if (const Component* from = findNamed(stored, std::string(1, isColour || channel == 'a' ? channel : 'l'))) {
            mapping.moves.push_back({*from, to});
            continue;
        }
        mapping.background.resize(mapping.bytes);
        const double full = layout.image ? fullScale(layout.image->format) : 1;
        const Outcome outcome = attempt([&] {
            if (full > 1)
                storeScalar(to.scalar, full, &mapping.background[to.offset]);
            else
                convertNumber(picture.white, scale, to.scalar, &mapping.background[to.offset]);
        });
        if (!outcome.ok())
            refuse("{} has no alpha, and Kiln cannot make it opaque: {}", picture.name(), outcome.message);
    }
    return mapping;
}

} // namespace

std::optional<Type> ownType(const Contents& contents)
{
    if (contents.meaning == Meaning::Bytes)
        return std::nullopt;
    if (contents.meaning == Meaning::Pixels)
        return vectorType(contents.item.components.front().scalar, contents.item.components.size() == 1 ? 1 : 4);
    if (!contents.unusableFields.empty())
        refuse("{} has fields whose types OpenCL lacks: {}. Give the buffer a struct \"type\" that leaves them out.",
               contents.name(), fmt::join(contents.unusableFields, ", "));
    return contents.item;
}

Shape shapeInElements(const Contents& contents, const BufferLayout& layout)
{
    const Type& type = layout.type;
    Shape shape = contents.shape;
    if (contents.meaning == Meaning::Bytes) {
        const std::uint64_t bytes = elementCount(shape) * contents.item.size;
        if (type.size == 0 || bytes % type.size != 0)
            refuse("{} has {}, which is no whole number of {} elements of {}.", contents.name(), plural(bytes, "byte"),
                   type.name, plural(type.size, "byte"));
        return contents.item.size == type.size ? shape : Shape{bytes / type.size};
    }
    if (type.isOpaque())
        refuse("Kiln cannot look into {}, so only a raw .bin file can fill it.", type.name);
    if (contents.meaning == Meaning::Pixels) {
        if (const std::size_t lanes = lanesPerPixel(contents, layout); lanes > type.components.size())
            shape.push_back(lanes);
        return shape;
    }
    if (contents.meaning == Meaning::Records)
        return groupedShape(shape, recordsIn(type), contents, type);
    if (contents.table && !namedColumns(contents, type).empty())
        return {contents.table->rows};
    if (contents.item.components.size() > 1) { // complex
        if (type.components.size() % 2 == 0)
            return groupedShape(shape, type.components.size() / 2, contents, type);
        shape.push_back(2);
    }
    return groupedShape(shape, type.components.size(), contents, type);
}

void checkShape(const Contents& contents, const BufferLayout& layout)
{
    const Shape shape = shapeInElements(contents, layout);
    const Shape held = squeezed(shape);
    const Shape wanted = squeezed(layout.shape);
    // A flat file fills any shape, and the other way round. Two shapes that differ are more likely a transposition.
    // A table has only two axes, so its rows stand for all but the last.
    const bool axesAgree =
        held.size() < 2 || wanted.size() < 2 || (contents.table ? held.back() == wanted.back() : held == wanted);
    if (!axesAgree || elementCount(shape) != layout.count())
        refuse("{} holds {} elements of {}, and the buffer has {}.", contents.name(), formatShape(shape),
               layout.type.name, formatShape(layout.shape));
}

Mapping mappingOf(const Contents& contents, const BufferLayout& layout, const std::optional<Number>& scale)
{
    const Type& type = layout.type;
    if (contents.meaning == Meaning::Pixels)
        return pixelMapping(contents, layout, scale);
    if (contents.meaning == Meaning::Records)
        return {recordsIn(type), type.size, matchFields(contents, type)};
    if (contents.meaning == Meaning::Bytes) {
        if (scale && type.isOpaque())
            refuse("Kiln cannot look into {}, so it cannot scale it.", type.name);
        const std::size_t bytes = std::lcm(contents.item.size, type.size);
        Mapping mapping{bytes / contents.item.size, bytes};
        for (std::size_t i = 0; scale && i < bytes / type.size * type.components.size(); ++i)
            mapping.moves.push_back({componentAt(type, i), componentAt(type, i)});
        return mapping;
    }
    const std::size_t numbers = std::lcm(contents.item.components.size(), type.components.size());
    Mapping mapping{numbers / contents.item.components.size(), numbers / type.components.size() * type.size};
    for (std::size_t i = 0; i < numbers; ++i)
        mapping.moves.push_back({componentAt(contents.item, i), componentAt(type, i)});
    return mapping;
}

} // namespace kiln
