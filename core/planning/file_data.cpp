#include "core/planning/file_data.h"

#include "core/formats/data/table.h"
#include "core/model/error.h"
#include "core/model/params.h"

#include <cmath>

namespace kiln {

void completeFromFile(BufferLayout& layout, const Init::File& form, const PlanContext& context)
{
    const std::filesystem::path path = context.files.resolve(substitute(form.path, context.scope));
    const bool takesFilesShape = layout.shape.empty();
    completeLayout(layout, path, context.stop, form.array);
    if (const auto contents = contentsOf(path, context.stop, form.array); takesFilesShape && contents->table)
        checkRowCount(*contents);
}

Generator::Array planFile(const Init::File& form, const BufferLayout& layout, const std::string& place,
                          const PlanContext& context, PreparedRun& run)
{
    std::optional<Number> scale;
    at("scale", [&] {
        if (!form.scale.empty())
            scale = evaluate(form.scale, context.scope);
        if (scale && !std::isfinite(scale->real()))
            refuse("The scale is {}, and must be finite.", scale->text());
    });
    DataFile file = openDataFile(context.files.resolve(substitute(form.path, context.scope)), layout, scale,
                                 context.stop, form.array);
    file.place = place;
    if (const std::string doubt = warningAbout(*contentsOf(file.path, context.stop, form.array), layout.type);
        !doubt.empty())
        run.warn(place, doubt);
    if (std::ranges::count(run.dataFiles, file.key, &DataFile::key) == 0)
        run.dataFiles.push_back(file);
    return {file.key};
}

} // namespace kiln
