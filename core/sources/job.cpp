#include "core/sources/job.h"

#include "core/formats/files.h"
#include "core/formats/workspace_file.h"
#include "core/model/error.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/model/variants.h"

namespace kiln {

namespace fs = std::filesystem;

fs::path FileContext::resolve(const fs::path& path) const
{
    return withoutDots(folder / path);
}

Job Job::with(Workspace other) const
{
    Job job = *this;
    job.workspace = std::make_shared<Workspace>(std::move(other));
    return job;
}

bool isWorkspaceFile(const fs::path& path)
{
    const std::string extension = lowerCase(path.extension().string());
    return extension == ".kiln" || extension == ".json";
}

void checkWorkspaceName(const fs::path& path)
{
    if (!isWorkspaceFile(path))
        refuse("A workspace's name ends in .kiln, and {} does not.", inQuotes(path.string()));
}

Job openJob(const fs::path& path)
{
    readableSize(path);
    const bool isBare = !isWorkspaceFile(path);
    Workspace workspace = isBare ? Workspace{.programs = {{"main", {path.filename()}}}} : loadWorkspace(path);
    if (extensionOf(path) == ".bc") // no text for an editor
        workspace.programs = {{.name = "main", .spirv = path.filename()}};
    return {std::make_shared<Workspace>(std::move(workspace)), {folderOf(path)}, isBare};
}

fs::path folderOf(const fs::path& file)
{
    return fs::weakly_canonical(fs::absolute(file).parent_path());
}

Workspace relocated(Workspace workspace, const fs::path& from, const fs::path& to)
{
    if (from != to)
        forEachPath(workspace, [&](std::string& path) {
            if (fs::path(path).is_relative())
                path = withoutDots(from / path).lexically_relative(to);
        });
    return workspace;
}

Workspace withProgramPrefix(Workspace workspace, std::string_view prefix)
{
    const auto rename = [&](std::string& name) { name.insert(0, name.empty() ? "" : prefix); };
    for (ProgramSpec& program : workspace.programs) {
        rename(program.name);
        std::ranges::for_each(program.link, rename);
    }
    for (std::vector<Step>* steps : stepListsOf(workspace)) {
        forEachStep(*steps, [&](Step& step) {
            if (auto* launch = std::get_if<LaunchSpec>(&step.action))
                rename(launch->program);
        });
    }
    return workspace;
}

} // namespace kiln
