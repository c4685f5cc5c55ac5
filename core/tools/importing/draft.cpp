#include "core/tools/importing/draft.h"

#include "core/edits/buffer_edits.h"
#include "core/formats/exporting/source_tree.h"
#include "core/formats/workspace_file.h"
#include "core/model/params.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/planning/elements.h"
#include "core/planning/launches.h"
#include "core/sources/consent.h"
#include "core/sources/sources.h"

namespace kiln {

namespace fs = std::filesystem;

Draft::Draft(const fs::path& file, bool replaces, const Control& control)
    : m_control(control)
    , m_name(file.filename())
    , m_dataFolder(file.stem().string() + "-files")
    , m_files(file.parent_path(), replaces, control.stop)
    , m_context{folderOf(m_files.stage(m_name))}
{
    workspace.programs.push_back({"main"});
    workspace.steps.emplace_back();
}

void Draft::warn(std::string warning)
{
    if (!contains(m_warnings, warning))
        m_warnings.push_back(std::move(warning));
}

std::string Draft::addFile(const std::string& name, std::string_view content)
{
    m_files.add(m_dataFolder / name, content);
    return m_dataFolder / name;
}

std::string Draft::copyFile(const std::string& name, const fs::path& from)
{
    m_control.announce("Copying " + from.filename().string());
    m_files.copy(m_dataFolder / name, from);
    noteTaken(from);
    return m_dataFolder / name;
}

void Draft::setOptions(const std::vector<std::string>& words, const fs::path& folder)
{
    std::vector<BuildOption> kept;
    for (const auto& [kind, given] : classifyOptions(words)) {
        if (kind == BuildOption::Kind::Forbidden) {
            warn(fmt::format("The compiler option {} was left out, since it may write a file or load code.",
                             inQuotes(given)));
            continue;
        }
        if (kind != BuildOption::Kind::Include || given.empty()) {
            kept.push_back({kind, given});
            continue;
        }
        const std::size_t known = program().include.size();
        for (const fs::path& start : {folder, fs::current_path()}) {
            if (std::error_code missing; fs::is_directory(start / given, missing))
                program().include.push_back(withoutDots(start / given / "").parent_path());
        }
        if (program().include.size() == known)
            warn(fmt::format("The include folder {} is not there, so its headers are missing.", inQuotes(given)));
    }
    program().options = printOptions(kept);
    // A text param's value is never searched for ${NAME}.
    if (program().options.find("${") != std::string::npos) {
        std::string name = "OPTIONS";
        while (findNamed(workspace.params, name))
            name += '_';
        workspace.params.push_back({name, program().options, true});
        program().options = "${" + name + "}";
    }
}

Report Draft::inspect(const Workspace& inspected)
{
    Report report =
        m_pipeline.perform(Goal::Inspect, {std::make_shared<Workspace>(inspected), m_context}, nullptr, m_control);
    if (report.outcome.status == Status::Stopped)
        throw Error(report.outcome);
    return report;
}

std::optional<KernelInfo> Draft::setSource(const fs::path& path, std::string text)
{
    program().sources = {withoutDots(path)};
    m_context.edited[program().sources.front()] = std::make_shared<std::string>(std::move(text));
    Report report = inspect({.params = workspace.params, .programs = {program()}});
    if (report.programs.empty())
        refuse("{}", report.outcome.message);
    m_programs.push_back(std::move(report.programs.front()));
    m_sources[program().name] = std::move(report.files);
    m_hasSourceErrors = report.hasSourceErrors;
    const std::vector<KernelInfo>& kernels = m_programs.back().kernels;
    const std::string file = path.filename(), &name = launch().kernel;
    if (const KernelInfo* kernel = findNamed(kernels, name)) {
        if (m_hasSourceErrors)
            warn(fmt::format("libclang finds errors in {}, perhaps for want of a header or an extension.", file));
        return *kernel;
    }
    m_signatureFailure = m_hasSourceErrors ? fmt::format("libclang finds errors in {}, and no kernel {}.", file, name)
                                           : fmt::format("{} has no kernel {}. {}", file, inQuotes(name),
                                                         suggestion(name, namesOf(kernels)));
    return {};
}

const KernelInfo* Draft::kernelOf(const std::string& program, const std::string& kernel) const
{
    const ProgramInfo* info = findNamed(m_programs, program);
    return info ? findNamed(info->kernels, kernel) : nullptr;
}

const fs::path& Draft::scratch()
{
    return (m_scratch ? *m_scratch : m_scratch.emplace(fs::canonical(fs::temp_directory_path()), "kiln-import-"))
        .path();
}

BufferSpec& Draft::addBuffer(std::string_view wish)
{
    return workspace.buffers.emplace_back(BufferSpec{freeBufferName(workspace, wish)});
}

Type Draft::elementFor(const Parameter& parameter, std::uint64_t bytes) const
{
    const Type& type = parameter.type;
    const bool fits =
        !type.isOpaque() && bytes % type.size == 0 && attempt([&] { resolveType(type.name, m_programs); }).ok();
    return fits ? type : vectorType(Scalar::UChar);
}

void Draft::setArguments(const std::optional<KernelInfo>& kernel, Value::List values)
{
    if (!kernel) {
        launch().args = {std::move(values)};
        return;
    }
    Value::Fields fields;
    for (Value& value : values)
        fields.push_back({parameterName(*kernel, fields.size()), std::move(value)});
    launch().args = {std::move(fields)};
}

/// The source and its headers keep their relative paths, so every #include still finds its file.
void Draft::copySources(ProgramSpec& program)
{
    const ProgramSource source =
        gatherForCopy(program, resolveParams(workspace.params), m_context, m_sources[program.name]);
    const fs::path home = m_dataFolder / (workspace.programs.size() > 1 ? program.name : "");
    SourceTree tree;
    tree.add(source);
    const auto placeOf = [&](const fs::path& path) {
        return (home / path.lexically_relative(tree.root()) / "").lexically_normal().parent_path();
    };
    const std::vector<std::string> hidden = hiddenHeadersOf(source);
    for (const SourceFile& file : source.files) {
        const bool isUsers = !m_scratch || !liesIn(file.path, m_scratch->path());
        m_files.add(placeOf(file.path), withRelativeIncludes(file, source, hidden), isUsers ? file.path : "");
        if (isUsers && fs::exists(file.path)) // An importer may give the source a name that no file has.
            noteTaken(file.path);
    }
    makeMacrosRelative(workspace, program, source);
    program.sources = {placeOf(source.sources.front())};
    std::vector<std::string> folders;
    for (const std::string& folder : tree.folders()) {
        if (!contains(program.include, folder))
            continue;
        folders.push_back(placeOf(folder));
        if (std::ranges::none_of(source.files, [&](const SourceFile& file) { return liesIn(file.path, folder); }))
            m_files.add(placeOf(folder) / ".keep", ""); // An #include goes up from this folder.
    }
    program.include = std::move(folders);
}

ExchangeResult Draft::commit(const fs::path& folder, const Consent& allowsOutside)
{
    const Report report = inspect(workspace);
    if (!report.outcome.ok())
        warn("The workspace needs an edit before it runs. " + report.outcome.text());
    for (ProgramSpec& program : workspace.programs) {
        if (program.isCompiled())
            program.include.clear();
        else
            copySources(program);
    }
    requireConsent("import", allowsOutside, folder, m_taken);
    const std::string text = printWorkspace(workspace);
    parseWorkspace(text); // never leave a file that Kiln cannot open
    m_files.add(m_name, text);
    return {m_files.commit(), std::move(m_warnings)};
}

fs::path findImported(const std::string& name, const std::vector<fs::path>& folders)
{
    std::vector<std::string> tried;
    for (const fs::path& folder : folders) {
        if (std::error_code missing; fs::is_regular_file(folder / name, missing))
            return fs::canonical((folder / name).parent_path()) / fs::path(name).filename();
        if (const std::string shown = fs::weakly_canonical(folder); !contains(tried, shown))
            tried.push_back(shown);
    }
    refuse("There is no file {} in {}.", inQuotes(name), fmt::join(tried, " or "));
}

std::vector<Formula> formulasOf(const Shape& sizes)
{
    std::vector<Formula> formulas;
    for (const std::uint64_t size : sizes)
        formulas.push_back(std::to_string(size));
    return formulas;
}

} // namespace kiln
