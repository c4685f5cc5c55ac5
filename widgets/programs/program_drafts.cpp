#include "widgets/programs/program_drafts.h"

#include "core/building/units.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/sources/links.h"

namespace kiln {
namespace {

void checkDefinitions(const std::vector<Definition>& definitions)
{
    for (const Definition& entry : definitions) {
        if (findNamed(definitions, entry.name) != &entry)
            refuse("{} is there twice.", inQuotes(entry.name));
    }
}

} // namespace

ProgramDrafts::ProgramDrafts(Job job)
    : m_job(std::move(job))
{
    for (const ProgramSpec& program : m_job.workspace->programs)
        m_drafts.push_back({program.name, program});
}

const ProgramDrafts::Draft* ProgramDrafts::find(const std::string& key) const
{
    const auto found = std::ranges::find(m_drafts, key, &Draft::key);
    return found == m_drafts.end() ? nullptr : &*found;
}

void ProgramDrafts::add()
{
    std::string name = "main";
    for (int number = 2; std::ranges::any_of(m_drafts, [&](const Draft& draft) { return draft.spec.name == name; });
         ++number)
        name = fmt::format("program{}", number);
    m_drafts.push_back({fmt::format("\n{}", ++m_added), {name}}); // a key that no one would have as a name
}

void ProgramDrafts::remove(std::size_t index)
{
    const std::string key = m_drafts.at(index).key;
    m_drafts.erase(m_drafts.begin() + static_cast<std::ptrdiff_t>(index));
    for (Draft& draft : m_drafts)
        std::erase(draft.spec.link, key);
}

void ProgramDrafts::applyTo(Workspace& workspace) const
{
    for (std::size_t i = 0, count = launchesOf(workspace).size(); i < count; ++i) {
        std::string& program = launchAt(workspace, i).program;
        if (findNamed(workspace.programs, program))
            program = find(program) ? find(program)->spec.name : "";
    }
    workspace.programs.clear();
    for (const Draft& draft : m_drafts) {
        for (std::string& link : workspace.programs.emplace_back(draft.spec).link)
            link = find(link) ? find(link)->spec.name : link;
    }
}

void ProgramDrafts::check(const Workspace& workspace, const ProgramSpec& program) const
{
    kiln::at("name", [&] {
        if (program.name.empty())
            refuse("A program needs a name.");
        if (std::ranges::count(workspace.programs, program.name, &ProgramSpec::name) > 1)
            refuse("Another program has this name.");
    });
    kiln::at("sources", [&] {
        if (program.sources.empty() && !program.isCompiled())
            refuse("Name a file, or choose one with Browse.");
    });
    kiln::at("defines", [&] { checkDefinitions(program.defines); });
    kiln::at("typedefs", [&] {
        checkDefinitions(program.typedefs);
        for (const Definition& entry : program.typedefs) {
            if (entry.value.empty())
                refuse("{} has no type. Write it as real=float.", inQuotes(entry.name));
        }
    });
    kiln::at("include", [&] {
        for (const std::string& folder : program.include) {
            if (std::error_code unreadable; !std::filesystem::is_directory(m_job.files.resolve(folder), unreadable))
                refuse("There is no folder {}.", m_job.files.resolve(folder).string());
        }
    });
    // An error in the params is not for this dialog to report.
    Scope scope;
    std::vector<Diagnostic> warnings;
    if (attempt([&] { scope = resolveParams(workspace.params); }).ok())
        gatherUnit(program, scope, m_job.files, nullptr, warnings);
}

std::optional<ProgramDrafts::Problem> ProgramDrafts::firstProblem() const
{
    Workspace workspace = *m_job.workspace;
    applyTo(workspace);
    const auto& programs = workspace.programs;
    for (std::size_t i = 0; i < programs.size(); ++i) {
        if (const Outcome outcome = attempt([&] { check(workspace, programs[i]); }); !outcome.ok()) {
            const std::string field = outcome.place.substr(0, outcome.place.find('.'));
            return Problem{i, field.empty() || field == "spirv" || field == "binary" ? "sources" : field,
                           outcome.message};
        }
    }
    for (const ProgramSpec& program : programs) {
        const Outcome outcome = attempt([&] { linkedPrograms(workspace, program); });
        for (std::size_t i = 0; i < programs.size() && !outcome.ok(); ++i) {
            if (outcome.place == fmt::format("programs.{}.link", programs[i].name))
                return Problem{i, "link", outcome.message};
        }
    }
    return std::nullopt;
}

} // namespace kiln
