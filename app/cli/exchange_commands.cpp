#include "app/cli/exchange_commands.h"

#include "app/cli/device_commands.h"
#include "app/cli/job_flags.h"
#include "core/session/exporting/export.h"
#include "core/session/importing/import.h"
#include "core/session/pipeline.h"

namespace kiln::cli {
namespace {

void takeExchanged(const Exchanged& made, Answer& answer)
{
    answer.written.assign(made.files.begin(), made.files.end());
    for (const std::string& warning : made.warnings)
        answer.warnings.push_back({.severity = Severity::Warning, .message = warning});
}

} // namespace

void importDocument(const Options& options, Answer& answer)
{
    takeExchanged(importWorkspace(options.file, options.output, options.force, {}), answer);
}

void exportDocument(const Options& options, Answer& answer)
{
    const auto kind =
        static_cast<ExportKind>(std::ranges::find(exportKindNames, options.exportKind) - exportKindNames.begin());
    const Job job = jobFor(options);
    std::optional<Target> target;
    if (kind != ExportKind::Bundle)
        target = targetFor(options, answer);
    Pipeline pipeline;
    takeExchanged(exportWorkspace({kind, std::filesystem::path(options.file).stem(), options.output, options.force},
                                  pipeline, job, target ? &*target : nullptr,
                                  {.timeout = ipc::Seconds(options.timeout)}),
                  answer);
}

} // namespace kiln::cli
