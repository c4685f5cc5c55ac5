#include "core/tools/tuning/variants.h"

#include "core/model/params.h"
#include "core/sources/inputs.h"
#include "core/sources/sources.h"
#include "core/tools/tuning/local_sizes.h"

namespace kiln {

void applyVariant(Workspace& workspace, const std::vector<TuneAxis>& axes, std::optional<std::uint32_t> launch,
                  const std::vector<std::string>& values)
{
    if (launch)
        resizeGroups(workspace, *launch, axes, values);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (!axes[i].dimension)
            setParam(workspace, axes[i].name, values.at(i));
    }
}

std::vector<std::string> presentValues(const Workspace& workspace, const std::vector<TuneAxis>& axes,
                                       std::optional<std::uint32_t> launch)
{
    const Scope scope = resolveParams(workspace.params);
    std::vector<std::string> values;
    values.reserve(axes.size());
    for (const TuneAxis& axis : axes)
        values.push_back(axis.dimension ? localValueOf(workspace, launch.value(), *axis.dimension)
                                        : substitute("${" + axis.name + "}", scope));
    return values;
}

Variant variantOf(const Job& job, const std::vector<TuneAxis>& axes, std::optional<std::uint32_t> launch,
                  std::vector<std::string> values)
{
    Workspace workspace = *job.workspace;
    applyVariant(workspace, axes, launch, values);
    return untunedOf({std::make_shared<Workspace>(std::move(workspace)), job.files}, std::move(values));
}

Variant untunedOf(Job job, std::vector<std::string> values)
{
    std::string programs = programsDigest(job);
    return {std::move(job), std::move(values), std::move(programs)};
}

Job withFrozenSources(Job job)
{
    const Scope scope = resolveParams(job.workspace->params);
    for (const ProgramSpec& program : job.workspace->programs) {
        if (program.isCompiled())
            continue;
        const auto files =
            at(joinPlace("programs", program.name), [&] { return gatherProgram(program, scope, job.files).files; });
        for (const SourceFile& file : files)
            job.files.edited[file.path] = std::make_shared<const std::string>(contentOf(file.path, job.files));
    }
    for (const std::string& file : pythonFilesOf(*job.workspace)) {
        const std::string path = job.files.resolve(file);
        job.files.edited[path] = std::make_shared<const std::string>(contentOf(path, job.files));
    }
    return job;
}

} // namespace kiln
