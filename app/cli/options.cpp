#include "app/cli/options.h"

#include "core/ipc/remote.h"
#include "core/model/text.h"
#include "core/model/tuning.h"
#include "core/tools/exporting/export.h"

#include <CLI/CLI.hpp>

#include <cmath>

namespace kiln::cli {
namespace {

/// An option that may be repeated, with one value each time, so that it never swallows the file's name.
void addRepeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                   const std::string& type, const std::string& help)
{
    command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

CLI::App& addCommand(CLI::App& app, Options& options, Options::Command id, const std::string& name,
                     const std::string& help)
{
    CLI::App& command = *app.add_subcommand(name, help);
    command.callback([&options, id] { options.command = id; });
    command.add_flag("--json", options.json, "Print exactly one JSON object, on failure too");
    if (id != Options::Command::Compare && id != Options::Command::Sweep)
        command
            .add_option("--device", options.device, "An id from 'devices', gpu, cpu, or keywords tried in order (a,b)")
            ->type_name("SEL");
    command.add_option("--timeout", options.timeout, "The time limit for each build and run; 0 is none (default: 60)")
        ->type_name("SECONDS");
    auto* host = command.add_option("--host", options.host, "Use another machine's devices, through ssh")
                     ->type_name("USER@HOST");
    command.add_option("--worker", options.worker, "The path of kiln-worker on that machine")
        ->type_name("PATH")
        ->needs(host);
    auto* driver = command.add_option("--driver", options.driver, "Also load this OpenCL driver")->type_name("LIBRARY");
    addRepeatable(command, "--driver-env", options.driverEnvironment, "NAME=VALUE",
                  "Set a variable for that driver alone");
    command.get_option("--driver-env")->needs(driver);
    command
        .add_option("--partition", options.partition,
                    "Split the device, and use its first part: equally:N, counts:A,B or affinity:numa")
        ->type_name("HOW");
    if (id == Options::Command::Devices || id == Options::Command::Peak)
        return command;
    command.add_option("FILE", options.file, "A source file (.cl, .cu, .ll) or a workspace (.kiln)")
        ->required()
        ->type_name("");
    addRepeatable(command, "--set", options.settings, "NAME=VALUE", "Give a param another value");
    addRepeatable(command, "-D", options.defines, "NAME[=VALUE]", "Define a macro");
    addRepeatable(command, "-I", options.includes, "FOLDER", "Search a folder for headers");
    command.add_option("--options", options.buildOptions, "More options for the driver's compiler")->type_name("TEXT");
    if (id != Options::Command::Build)
        command.add_option("--kernel", options.kernel, "The kernel of a source file to launch (default: the first)")
            ->type_name("NAME");
    return command;
}

void addFaultCommands(CLI::App& app, Options& options)
{
    using enum Options::Command;
    addCommand(app, options, Check, "check",
               "Look for memory errors and races on the simulator, and count instructions")
        .add_flag("--partial", options.isPartial,
                  "Only each launch's first and last work-group, and 4 turns of each loop");

    CLI::App& compare =
        addCommand(app, options, Compare, "compare", "Run on two devices, and show where the results part");
    const auto takeDevices = [&options](const std::vector<std::string>& devices) {
        if (devices.size() != 2 || devices[0].empty() || devices[1].empty())
            throw CLI::ValidationError("compare takes --device twice, as in --device gpu --device cpu");
        options.device = devices[0];
        options.otherDevice = devices[1];
    };
    compare
        .add_option_function<std::vector<std::string>>(
            "--device", takeDevices,
            "Give it twice; the second is the reference. With --host, local/SEL is on this machine")
        ->type_name("SEL")
        ->allow_extra_args(false)
        ->required();
    compare.get_option("--partition")->excludes("--device");
    compare.add_option("--atol", options.atol, "The absolute tolerance (default: by the type and the data)")
        ->type_name("X");
    compare.add_option("--rtol", options.rtol, "The relative tolerance (default: 1e-5 for float)")->type_name("X");
    compare.add_option("--ulp", options.ulp, "The tolerance in steps of the type; 0 alone asks for equality")
        ->type_name("N")
        ->check(CLI::Range(0.0, 1e18).description(""));

    CLI::App& debug =
        addCommand(app, options, Debug, "debug", "Print a work-item's variables at breakpoints and faults");
    addRepeatable(debug, "--break", options.breakpoints, "[FILE:]LINE",
                  "Stop at a line (default: at each line in turn)");
    addRepeatable(debug, "--watch", options.watches, "EXPRESSION", "Also print this at each stop, such as x[i + 1]");
    debug.add_option("--item", options.item, "The global id, as 5 or 5,2, or any (default: the first)")
        ->type_name("ID");
    debug.add_option("--step", options.step, "The launch to begin at, by its id, kernel or place (default: the first)")
        ->type_name("STEP");
    debug.add_option("--turn", options.turn, "That launch's turn in its loops, from 0")->type_name("N");
    debug.add_option("--stops", options.stops, "End after this many stops (default: 10)")
        ->type_name("N")
        ->check(CLI::Range(1, 100'000).description(""));
}

void addTuningCommands(CLI::App& app, Options& options)
{
    using enum Options::Command;
    CLI::App& tune = addCommand(app, options, Tune, "tune", "Find the fastest variant that gives the right result");
    tune.add_option("--strategy", options.strategy,
                    "exhaustive, random or guided (default: exhaustive if the budget covers the space, else guided)")
        ->type_name("NAME")
        ->check(CLI::IsMember(std::vector<std::string>(strategyNames.begin(), strategyNames.end())).description(""));
    tune.add_option("--budget", options.budget, "Try at most this many variants")
        ->type_name("N")
        ->check(CLI::Range(1, 1'000'000'000).description(""));
    tune.add_option("--time", options.seconds, "Begin no variant after this long")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.001, 1e7).description(""));
    tune.add_option("--seed", options.seed, "For a random or guided search (default: 1)")
        ->type_name("N")
        ->check(CLI::Range(0.0, 1e18).description(""));
    tune.add_flag("--local", options.tunesLocal, "Tune a launch's local size, as happens where there is no tune.space");
    tune.add_option("--step", options.step, "That launch, by its id, kernel or place (default: the first)")
        ->type_name("STEP");
    tune.add_option("--workers", options.workers, "How many variants to build at once (default: by cores and memory)")
        ->type_name("N")
        ->check(CLI::Range(1, 64).description(""));
    tune.add_flag("--restart", options.restarts, "Do not resume a stopped search");
    addRepeatable(tune, "--export", options.exports, "FILE", "Save the results, as .csv or in the T4 format (.json)");
    tune.add_option("-o,--output", options.output, "Write the workspace with the winner's values")
        ->type_name("FILE.kiln");

    CLI::App& sweep = addCommand(app, options, Sweep, "sweep", "Time a workspace at each value of a size param");
    sweep
        .add_option("--over", options.over,
                    "The param and its values: N=256,512 or 'N={from: 256, to: 8192, times: 2}'")
        ->type_name("NAME=VALUES")
        ->required();
    addRepeatable(sweep, "--variant", options.variants, "NAME=VALUE,…",
                  "A line with these values (default: the workspace's)");
    addRepeatable(sweep, "--device", options.devices, "SEL", "A device to run on; each gets its own lines");
    addRepeatable(sweep, "--export", options.exports, "FILE.csv", "Save the points");
}

void addExchangeCommands(CLI::App& app, Options& options)
{
    CLI::App& in = *app.add_subcommand("import", "Make a workspace of a captured launch, a .sim file or a T1 file");
    in.callback([&options] { options.command = Options::Command::Import; });
    in.add_flag("--json", options.json, "Print exactly one JSON object, on failure too");
    in.add_option("FILE", options.file, "The file, or the Intercept Layer's Enqueue_… folder")
        ->required()
        ->type_name("");
    in.add_option("-o,--output", options.output, "The workspace to write")->required()->type_name("FILE.kiln");

    CLI::App& out = addCommand(app, options, Options::Command::Export, "export",
                               "Write a host program, or gather all into a folder");
    out.add_option("--to", options.exportKind, "cpp, python or bundle")
        ->type_name("KIND")
        ->required()
        ->check(
            CLI::IsMember(std::vector<std::string>(exportKindNames.begin(), exportKindNames.end())).description(""));
    out.add_option("-o,--output", options.output, "The folder to write into")->required()->type_name("FOLDER");
    for (CLI::App* command : {&in, &out})
        command->add_flag("-y,--yes", options.allowsOutside,
                          "Also copy files from outside FILE's repository or folder");
}

} // namespace

std::optional<Options> parseOptions(int argc, char** argv)
{
    using enum Options::Command;
    Options options;
    CLI::App app("Builds and runs OpenCL kernels, with no host code.", "kiln-cli");
    app.set_version_flag("--version", "kiln-cli " KILN_VERSION);
    app.add_flag("--json", options.json)->group("");
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 ok, 1 a failed check, finding or difference, or slower,\n 2 invalid input, 3 build "
               "error, 4 crash or timeout.");
    app.get_formatter()->column_width(26);

    CLI::App& devices = addCommand(app, options, Devices, "devices", "List the OpenCL devices");
    devices.add_flag("--gpus", options.gpus, "Only GPUs");
    devices.add_flag("--cpus", options.cpus, "Only CPUs");
    addRepeatable(devices, "--extension", options.extensions, "NAME", "Only devices with this extension");
    devices.add_flag("--all", options.allProperties, "Print every property");
    devices.add_option("--keyword", options.keywords, "Only devices with one of these in their names (a,b)")
        ->type_name("WORDS");
    devices.add_flag("--drivers", options.showsDrivers, "Explain each driver, and why a GPU may be missing");
    devices.add_flag("--differences", options.showsDifferences, "Print where the devices differ, side by side");
    addRepeatable(devices, "--with", options.otherExports, "FILE.json", "Also compare with the devices of an export");
    devices.add_option("--export", options.exportFile, "Save every property, as .json, .md or .txt")->type_name("FILE");

    CLI::App& build =
        addCommand(app, options, Build, "build", "Build a source file or a workspace, and list its kernels");
    auto* save =
        build.add_option("--save-binary", options.binaryFile, "Save the device binary, for a program's \"binary\" key")
            ->type_name("FILE");
    build.add_option("--program", options.program, "The program to save, where there are several")
        ->type_name("NAME")
        ->needs(save);
    build.add_flag("--raw", options.rawBinary, "Save only the driver's bytes, for your own host code")->needs(save);
    build.add_option("--save-translation", options.translationFile, "Save the OpenCL C that a CUDA source becomes")
        ->type_name("FILE.cl");
    build.add_flag("--all-devices", options.allDevices, "Build for every device at once")
        ->excludes(save)
        ->excludes("--save-translation")
        ->excludes("--device");

    CLI::App& create = addCommand(app, options, New, "new", "Write a runnable workspace from a kernel's signature");
    create.add_option("-o,--output", options.output, "The workspace to write")->required()->type_name("FILE.kiln");

    CLI::App& run = addCommand(app, options, Run, "run", "Run a workspace, or a source file with guessed arguments");
    addRepeatable(run, "--save", options.saves, "BUFFER=FILE",
                  "Save a buffer after the run, as .npy, .csv, .tsv, .png, .bin or .raw");
    addRepeatable(run, "--stats", options.statistics, "BUFFER", "Print a buffer's statistics");
    run.add_option("--until", options.until, "Stop after a step, by its id or its place, such as steps[2]")
        ->type_name("STEP");
    run.add_flag("--find-nan", options.findsNan,
                 "Stop at the first launch that turns finite data into NaN or infinity");
    run.add_flag("--allow-inf", options.allowsInfinity, "With --find-nan, pass over infinities")->needs("--find-nan");
    run.add_flag("--no-guards", options.isUnguarded, "Leave out the guards that catch writes just outside a buffer")
        ->excludes("--find-nan");

    CLI::App& bench = addCommand(app, options, Bench, "bench", "Time a workspace until the figures are stable");
    bench.add_flag("--cold", options.isCold, "Evict the device's cache before each sample");
    bench
        .add_option("--baseline", options.baselineFile,
                    "Compare with an earlier bench --json, or by turns with another workspace")
        ->type_name("FILE")
        ->check([](const std::string& file) { return file.empty() ? "A file's name is needed" : ""; });
    for (CLI::App* command : {&run, &bench})
        command->add_option("--trace", options.traceFile, "Save the timeline, as a Chrome trace (.json) or as .csv")
            ->type_name("FILE");

    addCommand(app, options, Peak, "peak", "Measure a device's bandwidth, arithmetic rates and latency");

    addFaultCommands(app, options);
    addTuningCommands(app, options);
    addExchangeCommands(app, options);
    for (const char* writer : {"devices", "build", "new", "run", "bench", "tune", "sweep", "import", "export"})
        app.get_subcommand(writer)->add_flag("--force", options.force,
                                             "Let an output replace any file, even a source or an input");

    const std::vector<std::string> commands{"devices", "build", "new",  "run",   "bench",  "peak",  "check",
                                            "compare", "debug", "tune", "sweep", "import", "export"};
    if (argc > 1 && argv[1][0] != '-' && !contains(commands, argv[1]))
        refuse("There is no command {}. {}", inQuotes(argv[1]), suggestion(argv[1], commands));
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        refuse("{}. See kiln-cli --help.", error.what());
    }
    if (app.get_subcommands().empty())
        refuse("A command is needed: {}. See kiln-cli --help.", fmt::join(commands, ", "));
    if (options.command != Import
        && app.get_subcommands().front()->count("--host") > 0) // an empty one must not mean this machine
        at("--host", [&] { ipc::checkHostName(options.host); });
    if (!options.devices.empty())
        options.device = options.devices.front();
    if (options.timeout < 0 || !std::isfinite(options.timeout))
        refuse("--timeout takes a number of seconds, or 0 for no limit.");
    for (const double tolerance : {options.atol.value_or(0), options.rtol.value_or(0)}) {
        if (tolerance < 0 || !std::isfinite(tolerance))
            refuse("A tolerance is a number from 0 up.");
    }
    return options;
}

} // namespace kiln::cli
