#include "core/sources/links.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

namespace kiln {
namespace {

void follow(const Workspace& workspace, const ProgramSpec& program, std::vector<std::string> path,
            std::vector<const ProgramSpec*>& found)
{
    found.push_back(&program);
    path.push_back(program.name);
    for (const std::string& name : program.link) {
        const ProgramSpec* other = findNamed(workspace.programs, name);
        at(fmt::format("programs.{}.link", program.name), [&] {
            if (!other)
                refuse("There is no program {}. {}", inQuotes(name), suggestion(name, namesOf(workspace.programs)));
            if (const auto start = std::ranges::find(path, name); start != path.end())
                refuse("The links form a cycle: {} → {}. Remove one: linked programs can call each other either way.",
                       fmt::join(start, path.end(), " → "), name);
            if (!program.binary.empty() || !other->binary.empty())
                refuse("{} is a device binary, which is linked already and cannot be linked again. Use its sources.",
                       inQuotes(program.binary.empty() ? name : program.name));
            if (std::ssize(path) > limits::nesting)
                refuse("The links are nested too deeply: the limit is {} levels.", limits::nesting);
        });
        if (!contains(found, other))
            follow(workspace, *other, path, found);
    }
}

} // namespace

std::vector<const ProgramSpec*> linkedPrograms(const Workspace& workspace, const ProgramSpec& program)
{
    std::vector<const ProgramSpec*> found;
    follow(workspace, program, {}, found);
    return found;
}

bool isLibrary(const Workspace& workspace, const ProgramSpec& program)
{
    return std::ranges::any_of(workspace.programs,
                               [&](const ProgramSpec& other) { return contains(other.link, program.name); })
        && std::ranges::none_of(launchesOf(workspace),
                                [&](const LaunchEntry& entry) { return entry.launch->program == program.name; });
}

} // namespace kiln
