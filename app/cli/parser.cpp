#include "app/cli/parser.h"

#include "core/model/error.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"

#include <CLI/CLI.hpp>

namespace kiln::cli {
namespace {

void addFlag(CLI::App& command, Flag& flag)
{
    const Overloaded add{[&](bool* variable) { return command.add_flag(flag.name, *variable, flag.help); },
                         [&]<typename Value>(Value* variable) {
                             const auto take = [variable, &flag](const Value& value) {
                                 *variable = value;
                                 flag.isGiven = true;
                                 if (const std::string fault = flag.check ? flag.check() : ""; !fault.empty())
                                     throw CLI::ValidationError(fault);
                             };
                             // Without extra arguments, a flag that may be repeated never swallows the file's name.
                             return command.add_option_function<Value>(flag.name, take, flag.help)
                                 ->type_name(flag.valueName)
                                 ->allow_extra_args(false);
                         }};
    CLI::Option* option = std::visit(add, flag.variable)->required(flag.isRequired);
    if (!flag.needs.empty())
        option->needs(flag.needs);
    for (const std::string& other : flag.excludes)
        option->excludes(other);
    std::visit(Overloaded{[](std::monostate) {},
                          [&](auto range) { option->check(CLI::Range(range.first, range.second).description("")); }},
               flag.range);
    if (!flag.ifEmpty.empty())
        option->check([&flag](const std::string& value) { return value.empty() ? flag.ifEmpty : ""; });
    if (!flag.choices.empty())
        option->check(
            CLI::IsMember(std::vector<std::string>(flag.choices.begin(), flag.choices.end())).description(""));
}

} // namespace

Choice parseArguments(int argc, char** argv, const std::vector<CommandEntry>& commands)
{
    Choice choice;
    CLI::App app("Builds and runs OpenCL kernels, with no host code.", "kiln-cli");
    app.set_version_flag("--version", "kiln-cli " KILN_VERSION);
    app.add_flag("--json", choice.isJson)->group("");
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 ok, 1 a failed check, finding or difference, or slower,\n 2 invalid input, 3 build "
               "error, 4 crash or timeout.");
    app.get_formatter()->column_width(26);
    for (const CommandEntry& entry : commands) {
        CLI::App& command = *app.add_subcommand(entry.name, entry.summary);
        command.add_flag("--json", choice.isJson, "Print exactly one JSON object, on failure too");
        for (Flag& flag : entry.flags.list)
            addFlag(command, flag);
        if (entry.flags.rest)
            command.allow_extras()->footer(
                "The application and its arguments come last, after --. Its exit status is this command's.");
    }

    const std::vector<std::string> names = namesOf(commands);
    if (argc > 1 && argv[1][0] != '-' && !contains(names, argv[1]))
        refuse("There is no command {}. {}", inQuotes(argv[1]), suggestion(argv[1], names));
    // CLI11 would take a word in brackets for a list, so the words after -- do not pass through it.
    char** const separator = std::find(argv, argv + argc, std::string_view("--"));
    const CommandEntry* named =
        argc > 1 ? findNamed(commands, argv[std::string_view(argv[1]) == "--json" && argc > 2 ? 2 : 1]) : nullptr;
    if (named && named->flags.rest && separator != argv + argc) {
        named->flags.rest->assign(separator + 1, argv + argc);
        argc = static_cast<int>(separator - argv);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        return {.help = text.str()};
    } catch (const CLI::ParseError& error) {
        refuse("{}. See kiln-cli --help.", error.what());
    }
    if (app.get_subcommands().empty())
        refuse("A command is needed: {}. See kiln-cli --help.", fmt::join(names, ", "));
    const std::size_t index = std::ranges::find(names, app.get_subcommands().front()->get_name()) - names.begin();
    if (const auto extras = app.get_subcommands().front()->remaining(); !extras.empty())
        refuse("{} is no flag of {}. The application and its arguments come after --.", inQuotes(extras.front()),
               names[index]);
    for (const auto& check : commands[index].flags.checks)
        check();
    choice.command = index;
    return choice;
}

} // namespace kiln::cli
