#include "app/cli/commands.h"
#include "app/cli/printing.h"
#include "app/cli/standard_output.h"
#include "core/model/text.h"
#include "core/os/streams.h"

#include <iostream>

using namespace kiln;
using namespace kiln::cli;

namespace {

int exitStatus(Status status)
{
    switch (status) {
    case Status::Ok: return 0;
    case Status::Failed: return 1;
    case Status::Invalid: return 2;
    case Status::BuildError: return 3;
    case Status::Stopped: return 130; // as a shell reports Ctrl+C
    default: return 4;
    }
}

int perform(int argc, char** argv)
{
    std::optional<Options> options;
    Answer answer;
    const Outcome outcome = attempt([&] {
        options = parseOptions(argc, argv);
        if (options)
            execute(*options, answer);
    });
    if (!options && outcome.ok())
        return 0;
    answer.report.outcome = outcome;
    std::ranges::copy(answer.warnings, std::back_inserter(answer.report.diagnostics));
    if (answer.outputCut)
        answer.report.diagnostics.push_back({.severity = Severity::Warning, .message = outputCutNotice()});
    if (const auto& benchmark = answer.report.benchmark) {
        for (const std::string& warning : benchmark->warnings)
            answer.report.diagnostics.push_back({.severity = Severity::Warning, .message = warning});
    }

    const bool json = options ? options->json : contains(std::span(argv, argc), std::string_view("--json"));
    if (json)
        printJson(std::cout, options ? &*options : nullptr, answer);
    else
        printText(std::cout, std::cerr, options ? &*options : nullptr, answer);
    return exitStatus(outcome.status);
}

} // namespace

int main(int argc, char** argv)
{
    StandardOutput output;
    const int status = perform(argc, argv);
    const std::error_code error = output.finish();
    const bool hasReaderGone = error == std::errc::broken_pipe; // A reader such as head leaves once it has enough.
    if (error && !hasReaderGone)
        std::cerr << "kiln-cli: Cannot write to standard output: " << error.message() << ".\n";
    return !error || status != 0 ? status : hasReaderGone ? os::brokenPipeStatus : exitStatus(Status::Invalid);
}
