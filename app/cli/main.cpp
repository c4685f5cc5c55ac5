#include "app/cli/command.h"
#include "app/cli/parser.h"
#include "core/os/streams.h"

namespace kiln::cli {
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
    std::vector<std::unique_ptr<Command>> commands;
    std::vector<CommandEntry> entries;
#define KILN_ADD_COMMAND(make, name, summary)                                                                          \
    entries.push_back({name, summary, commands.emplace_back(make())->flags()});
    KILN_COMMANDS(KILN_ADD_COMMAND)

    Choice choice;
    const Outcome outcome = attempt([&] { choice = parseArguments(argc, argv, entries); });
    if (choice.command) {
        Command& command = *commands[*choice.command];
        const Status status = command.perform(choice.isJson);
        return status == Status::Ok ? command.ownExitStatus() : exitStatus(status);
    }
    writeOutput(choice.help);
    if (!outcome.ok()
        && contains(std::span(argv, std::find(argv, argv + argc, std::string_view("--"))), std::string_view("--json")))
        printOut("{}\n", dump(reportJson({outcome})));
    else
        printFailure(outcome);
    return exitStatus(outcome.status);
}

} // namespace
} // namespace kiln::cli

int main(int argc, char** argv)
{
    using namespace kiln;
    os::reportAllWriteFailures();
    const int status = cli::perform(argc, argv);
    const std::error_code error = cli::flushOutput();
    const bool hasReaderGone = error == std::errc::broken_pipe; // A reader such as head leaves once it has enough.
    if (error && !hasReaderGone)
        cli::printErr("kiln-cli: Cannot write to standard output: {}.\n", error.message());
    return !error || status != 0 ? status : hasReaderGone ? os::brokenPipeStatus : cli::exitStatus(Status::Invalid);
}
