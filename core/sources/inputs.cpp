#include "core/sources/inputs.h"

#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/sources/links.h"
#include "core/sources/sources.h"

namespace kiln {

std::vector<std::filesystem::path> inputsOf(const Job& job)
{
    std::vector<std::filesystem::path> inputs;
    Workspace workspace = *job.workspace;
    forEachPath(workspace, [&](const std::string& path) { inputs.push_back(job.files.resolve(path)); });
    for (const ProgramSpec& program : workspace.programs) {
        attempt([&] {
            for (const SourceFile& file : gatherProgram(program, resolveParams(workspace.params), job.files).files)
                inputs.emplace_back(file.path);
        });
    }
    return inputs;
}

std::set<std::string> unusedPrograms(const Workspace& workspace, const std::vector<ProgramInfo>& programs)
{
    std::set<std::string> launched;
    for (const LaunchEntry& entry : launchesOf(workspace)) {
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

Job withoutPrograms(Job job, const std::set<std::string>& names)
{
    Workspace workspace = *job.workspace;
    std::erase_if(workspace.programs, [&](const ProgramSpec& program) { return names.contains(program.name); });
    job.workspace = std::make_shared<Workspace>(std::move(workspace));
    return job;
}

} // namespace kiln
