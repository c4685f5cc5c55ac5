#include "widgets/buffers/view/positions.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"

namespace kiln {

std::string formatIndex(const Shape& shape, std::uint64_t element)
{
    Shape indices(shape.size());
    for (std::size_t axis = indices.size(); axis-- > 0; element /= shape[axis])
        indices[axis] = element % shape[axis];
    return fmt::format("[{}]", fmt::join(indices, ", "));
}

std::string formatPosition(const BufferLayout& layout, Position position)
{
    const std::string& lane = layout.type.components.at(position.component).name;
    return layout.name + formatIndex(layout.shape, position.element) + (lane.empty() || lane[0] == '[' ? "" : ".")
         + lane;
}

std::string_view verbFor(const DataSource& source)
{
    return source.part == DataSource::Part::Difference ? " differs by "
         : source.part == DataSource::Part::Reference  ? " in the reference = "
                                                       : " = ";
}

std::uint64_t parseIndex(std::string_view text, const Shape& shape, const Scope& params)
{
    const std::vector<Formula> parts = splitFormulas(text);
    const Shape axes = parts.size() == 1 ? Shape{elementCount(shape)} : shape;
    if (parts.size() != axes.size() && shape.size() == 1)
        refuse("Give one index, with no commas in it.");
    if (parts.size() != axes.size())
        refuse("Give one index, or one for each of the {} axes.", shape.size());
    std::uint64_t element = 0;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::uint64_t index = evaluate(parts[i], params).toSize();
        if (index >= axes[i])
            refuse("{} is past the end: there are {}.", index, formatCount(axes[i]));
        element = element * axes[i] + index;
    }
    return element;
}

std::uint64_t byteOffsetOf(const BufferLayout& layout, Position position)
{
    return position.element * layout.type.size + layout.type.components.at(position.component).offset;
}

Position positionOfByte(const BufferLayout& layout, std::uint64_t offset)
{
    offset = std::min(offset, layout.bytes() - 1);
    const auto& components = layout.type.components;
    const auto after = std::ranges::upper_bound(components, offset % layout.type.size, {}, &Component::offset);
    return {offset / layout.type.size, static_cast<std::uint32_t>(after - components.begin() - 1)};
}

Position neighbourOf(const BufferLayout& layout, Position position, bool backwards)
{
    const std::uint64_t lanes = layout.type.components.size();
    const std::uint64_t count = layout.count() * lanes;
    const std::uint64_t next = (position.element * lanes + position.component + (backwards ? count - 1 : 1)) % count;
    return {next / lanes, static_cast<std::uint32_t>(next % lanes)};
}

} // namespace kiln
