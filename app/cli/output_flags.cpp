#include "app/cli/output_flags.h"

#include "app/cli/flag_values.h"
#include "app/cli/job_flags.h"
#include "core/building/translations.h"
#include "core/formats/data/data_file.h"
#include "core/formats/device_export.h"
#include "core/formats/files.h"
#include "core/formats/outputs/outputs.h"
#include "core/formats/trace.h"
#include "core/formats/tuning_export.h"
#include "core/os/streams.h"
#include "core/sources/inputs.h"

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

struct OutputFlag
{
    std::string flag;
    std::string file;
    OutputKind kind = OutputKind::Report;
    void (*checkName)(const fs::path&) = nullptr;
};

std::vector<OutputFlag> outputFlagsOf(const Options& options)
{
    const bool isTune = options.command == Options::Command::Tune;
    std::vector<OutputFlag> flags{
        {"--export", options.exportFile, OutputKind::Report, checkDeviceExportName},
        {"--save-translation", options.translationFile, OutputKind::Report, checkTranslationName},
        {"--save-binary", options.binaryFile, OutputKind::Binary},
        {"--trace", options.traceFile, OutputKind::Report, checkTraceFileName},
        {"--output", options.output, OutputKind::Document, checkWorkspaceName}};
    std::erase_if(flags, [](const OutputFlag& flag) { return flag.file.empty(); });
    for (const std::string& file : options.exports)
        flags.push_back({"--export", file, OutputKind::Report, isTune ? checkSearchFileName : checkSweepFileName});
    for (const std::string& save : options.saves)
        flags.push_back(
            {"--save", splitSetting("--save", save, "BUFFER=FILE").second, OutputKind::Data, checkDataFileName});
    return flags;
}

std::vector<fs::path> commandInputs(const Options& options, const Job* job)
{
    std::vector<fs::path> inputs = job ? inputsOf(*job) : std::vector<fs::path>();
    inputs.insert(inputs.end(), options.otherExports.begin(), options.otherExports.end());
    for (const std::string& file : {options.file, options.baselineFile, options.driver}) {
        if (!file.empty())
            inputs.emplace_back(file);
    }
    if (extensionOf(options.baselineFile) == ".kiln") // A baseline that cannot be read is reported when it is used.
        attempt([&] { std::ranges::move(inputsOf(*baselineFor(options).job), std::back_inserter(inputs)); });
    return inputs;
}

} // namespace

void checkOutputs(const Options& options, const Job* job, const std::vector<std::string>& alsoRead)
{
    const std::vector<OutputFlag> flags = outputFlagsOf(options);
    if (flags.empty())
        return;
    std::vector<fs::path> inputs = commandInputs(options, job);
    inputs.insert(inputs.end(), alsoRead.begin(), alsoRead.end());
    Outputs outputs(std::move(inputs), options.force);
    outputs.reserve(os::standardOutputPath);
    for (const OutputFlag& output : flags) {
        at(output.flag, [&] {
            if (output.checkName)
                output.checkName(output.file);
            outputs.add(output.file, output.kind);
        });
    }
}

} // namespace kiln::cli
