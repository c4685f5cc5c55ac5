#include "core/tools/exporting/export.h"

#include "core/pipeline/computed_data.h"
#include "core/tools/exporting/bundle.h"
#include "core/tools/exporting/host_program.h"

namespace kiln {

ExchangeResult exportWorkspace(const ExportRequest& request, Pipeline& pipeline, const Job& job, const Target* target,
                               const Control& control)
{
    Job whole = job;
    whole.lastStep.clear();
    NewFiles files(request.folder, request.replaces, control.stop); // A folder that cannot be written fails first.
    if (request.kind == ExportKind::Bundle)
        return writeBundle(request, files, pipeline, whole, target, control);
    if (!target)
        refuse("A host program is built before it is written, so it needs a device. Choose one.");
    Report report{.workspace = job.workspace};
    std::optional<PreparedRun> run = pipeline.prepare(Goal::Validate, whole, target, control, report);
    if (!run)
        throw Error({Status::BuildError, "A source has errors. Build it to see them."});
    computeData(pipeline, whole, *target, control, report, *run);
    return writeHostProgram(request, files, whole.files, report, *run, control);
}

} // namespace kiln
