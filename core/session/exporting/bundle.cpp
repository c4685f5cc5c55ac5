#include "core/session/exporting/bundle.h"

#include "core/formats/data/contents.h"
#include "core/formats/exporting/source_tree.h"
#include "core/formats/new_files.h"
#include "core/formats/workspace_file.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/session/sources.h"

#include <QProcess>

#include <set>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Moves each -I to "include", where a path can be changed.
void liftIncludeOptions(ProgramSpec& program, const std::string& options, const Scope& scope)
{
    const QStringList words = QProcess::splitCommand(QString::fromStdString(options));
    const std::size_t known = program.include.size();
    std::vector<std::string> kept;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string option = word->toStdString();
        if (option.starts_with("-I") && (option.size() > 2 || word + 1 != words.end()))
            program.include.push_back(
                substitute(option.size() > 2 ? option.substr(2) : (++word)->toStdString(), scope));
        else if (option.find_first_of(" \t\n\"") == std::string::npos)
            kept.push_back(option);
        else // QProcess reads three quotes as one
            kept.push_back(replaced(replaced(replaced(option, "\"", "\"\"\""), " ", "\" \""), "\t", "\"\t\""));
    }
    if (program.include.size() > known)
        program.options = fmt::to_string(fmt::join(kept, " "));
}

class Bundler
{
public:
    Bundler(const ExportRequest& request, const Job& job, const Report& report, const Control& control)
        : m_job(job)
        , m_report(report)
        , m_control(control)
        , m_workspace(*report.workspace)
        , m_name(request.name + ".kiln")
        , m_files(request.folder, request.replaces)
    {
    }

    Exchanged write()
    {
        m_files.stage(m_name);
        m_taken.insert(m_name);
        gatherSources();
        placeSources();
        for (ProgramSpec& program : m_workspace.programs)
            std::erase_if(program.include,
                          [&](const std::string& folder) { return !m_places.contains(keyOf(folder)); });
        forEachPath(m_workspace, [&](std::string& path) { path = placeOf(keyOf(path)); });
        m_files.add(m_name, printWorkspace(m_workspace));
        if (!m_report.outcome.ok())
            m_warnings.push_back("The workspace does not run as it is. " + m_report.outcome.text());
        return {m_files.commit(), m_warnings};
    }

private:
    fs::path keyOf(const std::string& path) const { return (m_job.files.resolve(path) / "").parent_path(); }

    void gatherSources()
    {
        const Scope scope = resolveParams(m_workspace.params);
        std::vector<std::string> hidden = m_report.files;
        for (ProgramSpec& spec : m_workspace.programs) {
            if (spec.isCompiled()) {
                std::erase(hidden, m_job.files.resolve(spec.spirv + spec.binary).string());
                continue;
            }
            liftIncludeOptions(spec, spec.options, scope);
            liftIncludeOptions(spec, substitute(spec.options, scope), scope); // a text param may hold more
            for (const SourceFile& file : m_programs.emplace_back(gatherProgram(spec, scope, m_job.files)).files)
                std::erase(hidden, file.path);
        }
        // The report does not say whose macros named these.
        for (ProgramSource& program : m_programs) {
            addHeaders(program, hidden, m_job.files);
            m_tree.add(program);
            for (const std::string& warning : absoluteMacroWarnings(program)) {
                if (!contains(m_warnings, warning))
                    m_warnings.push_back(warning);
            }
        }
    }

    void placeSources()
    {
        const bool isInside = liesIn(m_tree.root(), m_job.files.folder);
        const auto place = [&](const fs::path& path) {
            return m_places[path] = isInside ? path.lexically_relative(m_job.files.folder)
                                             : ("sources" / path.lexically_relative(m_tree.root())).lexically_normal();
        };
        for (const ProgramSource& program : m_programs) {
            for (const SourceFile& file : program.files) {
                if (m_places.contains(file.path))
                    continue;
                // As it was written: a template keeps its params.
                const SourceFile written{file.path, contentOf(file.path, m_job.files)};
                if (const std::string text = withRelativeIncludes(written, program); text != written.text)
                    m_files.add(place(file.path), text);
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

    /// Any file but a source keeps its name, which tells its format, and its place if that is in the workspace's
    /// folder.
    fs::path placeOf(const fs::path& path)
    {
        if (const auto known = m_places.find(path); known != m_places.end())
            return known->second;
        fs::path place =
            liesIn(path, m_job.files.folder) ? path.lexically_relative(m_job.files.folder) : "data" / path.filename();
        const auto collides = [&](const fs::path& taken) { return liesIn(place, taken) || liesIn(taken, place); };
        for (int number = 2; std::ranges::any_of(m_taken, collides); ++number)
            place = fmt::format("data-{}", number) / path.filename();
        copy(path, place);
        m_taken.insert(place);
        return m_places[path] = place;
    }

    void copy(const fs::path& path, const fs::path& place)
    {
        checkNotStopped(m_control.stop);
        if (const auto edited = m_job.files.edited.find(path); edited != m_job.files.edited.end())
            return m_files.add(place, *edited->second);
        readableSize(path);
        const fs::path staged = m_files.stage(place);
        fs::copy_file(path, staged, fs::copy_options::overwrite_existing);
        fs::permissions(staged, fs::perms::owner_write, fs::perm_options::add);
    }

    const Job& m_job;
    const Report& m_report;
    const Control& m_control;
    Workspace m_workspace;
    fs::path m_name;
    NewFiles m_files;
    std::vector<ProgramSource> m_programs;
    SourceTree m_tree;
    std::map<fs::path, fs::path> m_places; ///< in the bundle, of files and folders
    std::set<fs::path> m_taken;
    std::vector<std::string> m_warnings;
};

} // namespace

Exchanged writeBundle(const ExportRequest& request, const Job& job, const Report& report, const Control& control)
{
    // A broken workspace is worth sending to someone, as long as all its files are known.
    if (!report.outcome.ok() && (job.isBare || report.programs.size() < job.workspace->programs.size()))
        throw Error(report.outcome);
    checkNotStopped(control.stop);
    if (job.isBare && report.workspace->steps.empty())
        refuse("Kiln cannot guess a launch for this file without building it. Write a workspace with 'kiln-cli new', "
               "and export that.");
    return Bundler(request, job, report, control).write();
}

} // namespace kiln
