#include "app/cli/job_flags.h"

#include "app/cli/flag_values.h"
#include "core/building/units.h"
#include "core/formats/benchmark_file.h"
#include "core/formats/files.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/sources/sources.h"

namespace kiln::cli {

namespace fs = std::filesystem;

Job jobFor(const Options& options)
{
    Job job = openJob(options.file);
    if (!job.isBare && options.command == Options::Command::New)
        refuse("'new' takes a source file, and {} is a workspace already.", options.file);
    if (!job.isBare && !options.kernel.empty())
        refuse("--kernel is for source files; a workspace's steps name their kernels.");
    job.kernel = options.kernel;
    job.isGuarded = !options.isUnguarded;

    Workspace workspace = *job.workspace;
    for (ProgramSpec& program : workspace.programs) {
        program.options = trimmed(program.options + " " + options.buildOptions);
        if (job.isBare)
            recogniseCompiled(program, job.files);
        if (program.isCompiled())
            continue;
        for (const std::string& text : options.defines) {
            const Definition define = parseDefine(text);
            std::erase_if(program.defines, [&](const Definition& old) { return old.name == define.name; });
            program.defines.push_back(define);
        }
        for (const fs::path folder : options.includes)
            program.include.push_back(folder.is_absolute() ? folder
                                                           : fs::relative(fs::absolute(folder), job.files.folder));
    }
    for (const std::string& setting : options.settings) {
        const auto given = splitSetting("--set", setting, "NAME=VALUE");
        if (job.isBare && !findNamed(workspace.params, given.first))
            workspace.params.push_back({given.first});
        at("--set", [&] { setParam(workspace, given.first, given.second); });
    }
    job.workspace = std::make_shared<Workspace>(std::move(workspace));
    return job;
}

Baseline baselineFor(Options options)
{
    if (extensionOf(options.baselineFile) != ".kiln")
        return {loadBenchmark(options.baselineFile)};
    options.file = options.baselineFile;
    options.kernel.clear();
    return {std::nullopt, jobFor(options)};
}

StepPath stepNamed(const Workspace& workspace, const std::string& name)
{
    StepPath found;
    std::vector<std::string> known;
    for (const ListedStep& listed : listSteps(workspace)) {
        const std::string place = placeOfStep(listed.path);
        known.push_back(listed.step->id.empty() ? place : listed.step->id);
        found = listed.step->id == name || place == name ? listed.path : found;
    }
    if (found.empty())
        refuse("There is no step {}. {}", inQuotes(name), suggestion(name, known));
    return found;
}

} // namespace kiln::cli
