#include "app/cli/exchange_commands.h"

#include "app/cli/device_commands.h"
#include "app/cli/job_flags.h"
#include "core/model/text.h"
#include "core/os/interruption.h"
#include "core/os/streams.h"
#include "core/pipeline/pipeline.h"
#include "core/tools/exporting/export.h"
#include "core/tools/importing/import.h"

#include <iostream>

namespace kiln::cli {
namespace {

void takeExchangeResult(const ExchangeResult& made, Answer& answer)
{
    answer.written = made.files;
    for (const std::string& warning : made.warnings)
        answer.warnings.push_back({.severity = Severity::Warning, .message = warning});
}

bool askOnTerminal(const std::vector<std::string>& outside)
{
    if (!os::isTerminal(os::Stream::Input) || !os::isTerminal(os::Stream::Errors))
        return false;
    std::cerr << "These files are outside the document's repository or folder:\n";
    for (const std::string& file : outside)
        std::cerr << "  " << printable(file) << '\n';
    std::cerr << "Copy them? [y/N] ";
    std::string reply;
    std::getline(std::cin, reply);
    return contains(std::array{"y", "yes"}, lowerCase(trimmed(reply)));
}

Consent consentFor(const Options& options, Answer& answer)
{
    return [&](const std::vector<std::filesystem::path>& files) {
        answer.outside.assign(files.begin(), files.end());
        return options.allowsOutside || (!options.json && askOnTerminal(answer.outside));
    };
}

} // namespace

void importDocument(const Options& options, Answer& answer)
{
    const os::Interruption interruption;
    takeExchangeResult(importWorkspace(options.file, options.output, options.force, consentFor(options, answer),
                                       {interruption.token()}),
                       answer);
}

void exportDocument(const Options& options, Answer& answer)
{
    const auto kind =
        static_cast<ExportKind>(std::ranges::find(exportKindNames, options.exportKind) - exportKindNames.begin());
    const Job job = jobFor(options);
    std::optional<Target> target;
    if (kind != ExportKind::Bundle)
        target = targetFor(options, answer);
    const ExportRequest request{kind, std::filesystem::path(options.file).stem(), options.output, options.force,
                                consentFor(options, answer)};
    const os::Interruption interruption;
    Pipeline pipeline;
    takeExchangeResult(exportWorkspace(request, pipeline, job, target ? &*target : nullptr,
                                       {interruption.token(), ipc::Seconds(options.timeout)}),
                       answer);
}

} // namespace kiln::cli
