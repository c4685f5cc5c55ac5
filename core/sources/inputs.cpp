#include "core/sources/inputs.h"

#include "core/formats/digest.h"
#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/sources/links.h"
#include "core/sources/sources.h"

namespace kiln {

std::vector<std::filesystem::path> inputsOf(const Job& job)
{
    std::vector<std::filesystem::path> inputs;
    Workspace workspace = *job.workspace;
    forEachPath(workspace, [&](const std::string& path) {
        for (const std::string& one : expansionsOf(path, *job.workspace))
            inputs.push_back(job.files.resolve(one));
    });
    for (const ProgramSpec& program : workspace.programs) {
        attempt([&] {
            for (const SourceFile& file : gatherProgram(program, resolveParams(workspace.params), job.files).files)
                inputs.emplace_back(file.path);
        });
    }
    return inputs;
}

std::string programsDigest(const Job& job)
{
    std::string text;
    // Errors are ignored here, since they are found again when the job is built.
    const Outcome outcome = attempt([&] {
        const Scope scope = resolveParams(job.workspace->params);
        for (const ProgramSpec& program : job.workspace->programs) {
            const ProgramSource source = program.isCompiled()
                                           ? ProgramSource{.options = gatherOptions(program, scope, job.files)}
                                           : gatherProgram(program, scope, job.files);
            text += fmt::format("{}\n{}\n{}\n", source.prelude, fmt::join(source.options, " "),
                                fmt::join(source.includeFolders, " "));
            for (std::size_t i = 0; program.isTemplate && i < source.files.size(); ++i)
                text += source.files[i].text;
        }
    });
    return digestOf(text + outcome.text());
}

std::set<std::string> unusedPrograms(const Workspace& workspace, const std::vector<ProgramInfo>& programs)
{
    std::set<std::string> launched;
    Workspace copy = workspace, all;
    for (std::vector<Step>* steps : stepListsOf(copy))
        std::ranges::move(*steps, std::back_inserter(all.steps));
    for (const LaunchEntry& entry : launchesOf(all)) {
        const LaunchSpec& launch = *entry.launch;
        bool isFound = !launch.program.empty();
        if (isFound)
            launched.insert(launch.program);
        for (const ProgramInfo& program : programs) {
            if (launch.program.empty() && findNamed(program.kernels, launch.kernel)) {
                launched.insert(program.name);
                isFound = true;
            }
        }
        if (!isFound)
            return {};
    }
    std::set<std::string> unused;
    for (const ProgramSpec& program : workspace.programs) {
        if (!launched.empty())
            unused.insert(program.name);
    }
    for (const ProgramSpec& program : workspace.programs) {
        if (!launched.contains(program.name))
            continue;
        for (const ProgramSpec* linked : linkedPrograms(workspace, program))
            unused.erase(linked->name);
    }
    return unused;
}

Job withoutPrograms(const Job& job, const std::set<std::string>& names)
{
    Workspace workspace = *job.workspace;
    std::erase_if(workspace.programs, [&](const ProgramSpec& program) { return names.contains(program.name); });
    return job.with(std::move(workspace));
}

} // namespace kiln
