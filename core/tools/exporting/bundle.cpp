#include "core/tools/exporting/bundle.h"

#include "core/formats/data/contents.h"
#include "core/formats/exporting/source_tree.h"
#include "core/formats/workspace_file.h"
#include "core/model/params.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/sources/build_options.h"
#include "core/sources/consent.h"
#include "core/sources/inputs.h"
#include "core/sources/sources.h"

#include <set>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Moves each -I to "include", where a path can be changed.
void liftIncludeOptions(ProgramSpec& program, const std::string& options, const Scope& scope)
{
    std::vector<BuildOption> kept = classifyOptions(optionWords(options));
    const auto isInclude = [](const BuildOption& option) { return option.kind == BuildOption::Kind::Include; };
    for (const BuildOption& option : kept) {
        if (isInclude(option))
            program.include.push_back(substitute(option.text, scope));
    }
    if (std::erase_if(kept, isInclude) > 0)
        program.options = printOptions(kept);
}

class Bundler
{
public:
    Bundler(const ExportRequest& request, NewFiles& files, const Job& job, const Report& report)
        : m_request(request)
        , m_job(job)
        , m_report(report)
        , m_workspace(*report.workspace)
        , m_name(request.name + ".kiln")
        , m_files(files)
    {
    }

    ExchangeResult write(std::vector<std::string> warnings)
    {
        m_files.stage(m_name);
        m_taken.insert(m_name);
        gatherSources();
        requireConsent("export", m_request.allowsOutside, m_job.files.folder, takenFiles());
        placeSources();
        for (ProgramSpec& program : m_workspace.programs)
            std::erase_if(program.include,
                          [&](const std::string& folder) { return !m_places.contains(keyOf(folder)); });
        forEachPath(m_workspace, [&](std::string& path) { path = placeAll(path); });
        m_files.add(m_name, printWorkspace(m_workspace));
        if (!m_report.outcome.ok())
            warnings.push_back("The workspace does not run as it is. " + m_report.outcome.text());
        return {m_files.commit(), std::move(warnings)};
    }

private:
    fs::path keyOf(const std::string& path) const { return (m_job.files.resolve(path) / "").parent_path(); }

    void gatherSources()
    {
        const Scope scope = resolveParams(m_workspace.params);
        std::vector<std::string> unclaimed = m_report.files;
        for (const std::string& path : pythonFilesOf(m_workspace))
            std::erase(unclaimed, m_job.files.resolve(path).string());
        std::map<ProgramSpec*, std::vector<std::string>> read;
        for (ProgramSpec& spec : m_workspace.programs) {
            if (spec.isCompiled()) {
                std::erase(unclaimed, m_job.files.resolve(spec.spirv + spec.binary).string());
                continue;
            }
            liftIncludeOptions(spec, spec.options, scope);
            liftIncludeOptions(spec, substitute(spec.options, scope), scope); // a text param may hold more
            for (const SourceFile& file : gatherProgram(spec, scope, m_job.files).files) {
                std::erase(unclaimed, file.path);
                if (contains(m_report.files, file.path))
                    read[&spec].push_back(file.path);
            }
        }
        for (auto& [spec, paths] : read) {
            // The report does not say whose macros named the unclaimed headers.
            std::ranges::copy(unclaimed, std::back_inserter(paths));
            m_tree.add(m_programs.emplace_back(gatherForCopy(*spec, scope, m_job.files, paths)));
            makeMacrosRelative(m_workspace, *spec, m_programs.back());
        }
    }

    std::vector<fs::path> takenFiles() const
    {
        std::vector<fs::path> taken;
        for (const ProgramSource& program : m_programs)
            std::ranges::transform(program.files, std::back_inserter(taken), &SourceFile::path);
        Workspace named = m_workspace;
        for (ProgramSpec& program : named.programs)
            program.include.clear();
        forEachPath(named, [&](const std::string& path) {
            for (const std::string& one : expansionsOf(path, *m_report.workspace))
                taken.push_back(keyOf(one));
        });
        return taken;
    }

    void placeSources()
    {
        const bool isInside = liesIn(m_tree.root(), m_job.files.folder);
        const auto place = [&](const fs::path& path) {
            return m_places[path] = isInside ? path.lexically_relative(m_job.files.folder)
                                             : ("sources" / path.lexically_relative(m_tree.root())).lexically_normal();
        };
        for (const ProgramSource& program : m_programs) {
            const std::vector<std::string> hidden = hiddenHeadersOf(program);
            for (const SourceFile& file : program.files) {
                if (m_places.contains(file.path))
                    continue;
                if (const std::string text = withRelativeIncludes(file, program, hidden); text != file.text)
                    m_files.add(place(file.path), text, file.path);
                else
                    copy(file.path, place(file.path));
                m_taken.insert(m_places[file.path]);
            }
        }
        for (const std::string& folder : m_tree.folders()) {
            if (std::ranges::none_of(m_places, [&](const auto& entry) { return liesIn(entry.first, folder); }))
                m_files.add(place(folder) / ".keep", ""); // an #include goes up from it
            place(folder);
        }
    }

    /// A path with ${NAME} stands for a file at each size, and keeps its params.
    fs::path placeAll(const std::string& path)
    {
        const std::size_t param = path.find("${");
        if (param == std::string::npos)
            return placeOf(keyOf(path));
        const std::size_t varies = path.rfind('/', param) + 1; // 0 if it has no folder
        const fs::path folder = keyOf(path.substr(0, varies));
        const std::vector<std::string> all = expansionsOf(path, *m_report.workspace);
        fs::path place = "data";
        const auto isFree = [&](const std::string& one) { return !isTaken(place / one.substr(varies)); };
        for (int number = 2; !std::ranges::all_of(all, isFree); ++number)
            place = fmt::format("data-{}", number);
        for (const std::string& one : all) {
            const fs::path copied = (place / one.substr(varies)).lexically_normal();
            if (!liesIn(keyOf(one), folder))
                refuse("A param leads {} out of its folder, so a bundle cannot hold it. Move the file.",
                       inQuotes(path));
            copy(keyOf(one), copied);
            m_taken.insert(copied);
        }
        return place / path.substr(varies);
    }

    /// Any file but a source keeps its name, which tells its format, and its place if that is in the workspace's
    /// folder.
    fs::path placeOf(const fs::path& path)
    {
        if (const auto known = m_places.find(path); known != m_places.end())
            return known->second;
        fs::path place =
            liesIn(path, m_job.files.folder) ? path.lexically_relative(m_job.files.folder) : "data" / path.filename();
        for (int number = 2; isTaken(place); ++number)
            place = fmt::format("data-{}", number) / path.filename();
        copy(path, place);
        m_taken.insert(place);
        return m_places[path] = place;
    }

    /// Whether a file has that place, or one above or below it.
    bool isTaken(const fs::path& place) const
    {
        for (fs::path above = place; !above.empty(); above = above.parent_path()) {
            if (m_taken.contains(above))
                return true;
        }
        const auto next = m_taken.lower_bound(place);
        return next != m_taken.end() && liesIn(*next, place);
    }

    void copy(const fs::path& path, const fs::path& place)
    {
        const auto edited = m_job.files.edited.find(path);
        edited == m_job.files.edited.end() ? m_files.copy(place, path) : m_files.add(place, *edited->second, path);
    }

    const ExportRequest& m_request;
    const Job& m_job;
    const Report& m_report;
    Workspace m_workspace;
    fs::path m_name;
    NewFiles& m_files;
    std::vector<ProgramSource> m_programs;
    SourceTree m_tree;
    std::map<fs::path, fs::path> m_places; ///< in the bundle, of files and folders
    std::set<fs::path> m_taken;
};

} // namespace

ExchangeResult writeBundle(const ExportRequest& request, NewFiles& files, Pipeline& pipeline, Job job,
                           const Target* target, const Control& control)
{
    const auto inspect = [&](const Job& inspected) {
        return pipeline.perform(Goal::Inspect, inspected, target, control);
    };
    const Report whole = inspect(job);
    checkNotStopped(control.stop);
    // A broken workspace is worth sending to someone, as long as all its files are known.
    if (!whole.outcome.ok() && (job.isBare || whole.programs.size() < job.workspace->programs.size()))
        throw Error(whole.outcome);
    if (job.isBare && whole.workspace->steps.empty())
        refuse("Kiln cannot guess a launch for this file without building it. Write a workspace with 'kiln-cli new', "
               "and export that.");

    std::set<std::string> unused = unusedPrograms(*job.workspace, whole.programs);
    const auto isAsGood = [&](const std::set<std::string>& leftOut) {
        const Outcome outcome = inspect(withoutPrograms(job, leftOut)).outcome;
        return outcome.ok() || outcome.text() == whole.outcome.text();
    };
    if (!unused.empty() && !isAsGood(unused)) { // One of them declares a buffer's type.
        std::set<std::string> dispensable;
        for (const std::string& name : unused) {
            if (dispensable.insert(name); !isAsGood(dispensable))
                dispensable.erase(name);
        }
        unused = std::move(dispensable);
    }
    std::vector<std::string> warnings;
    for (const std::string& name : unused)
        warnings.push_back(fmt::format("The program {} was left out, since no step uses it.", inQuotes(name)));
    job = withoutPrograms(job, unused);
    const Report report = inspect(job);
    checkNotStopped(control.stop);
    return Bundler(request, files, job, report).write(std::move(warnings));
}

} // namespace kiln
