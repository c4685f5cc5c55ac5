#include "core/session/planning/file_data.h"

#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace {

/// A file's shape in elements of `type`.
Shape shapeInElements(const DataFile& file, const Type& type)
{
    const std::string name = file.path.filename();
    if (!file.scalar) {
        if (file.bytes % type.size != 0)
            refuse("{} has {}, which is no whole number of {} elements of {}.", name, plural(file.bytes, "byte"),
                   type.name, plural(type.size, "byte"));
        return {file.bytes / type.size};
    }
    Shape shape = file.shape;
    const std::size_t lanes = type.components.size();
    if (shape.back() % lanes != 0)
        refuse("{} has the shape {}, whose last axis does not divide into the {} lanes of {}.", name,
               formatShape(shape), lanes, type.name);
    if (lanes > 1 && shape.size() > 1 && shape.back() == lanes)
        shape.pop_back();
    else
        shape.back() /= lanes;
    return shape;
}

} // namespace

void completeFromFile(BufferLayout& layout, const Init::File& form, const PlanContext& context)
{
    const DataFile file = openDataFile(context.files.resolve(form.path));
    if (layout.type.name.empty() && file.scalar)
        layout.type = vectorType(*file.scalar);
    if (!layout.type.name.empty() && layout.shape.empty())
        layout.shape = shapeInElements(file, layout.type);
}

Generator::Array planFile(const Init::File& form, const BufferLayout& layout, const std::string&,
                          const PlanContext& context, PreparedRun& run)
{
    const DataFile file = openDataFile(context.files.resolve(form.path));
    const Shape shape = shapeInElements(file, layout.type);
    // A flat file fills any shape, and the other way round. Two shapes that differ are more likely a transposition.
    const auto axes = [](Shape all) {
        std::erase(all, 1);
        return all;
    };
    const bool bothShaped = axes(shape).size() > 1 && axes(layout.shape).size() > 1;
    if (bothShaped ? axes(shape) != axes(layout.shape) : elementCount(shape) != layout.count())
        refuse("{} holds {} elements of {}, and the buffer has {}.", file.path.filename().string(), formatShape(shape),
               layout.type.name, formatShape(layout.shape));
    if (std::ranges::none_of(run.dataFiles, [&](const DataFile& known) { return known.array.key == file.array.key; }))
        run.dataFiles.push_back(file);
    return file.array;
}

} // namespace kiln
