#include "core/sources/sources.h"

#include "core/formats/exporting/source_tree.h"
#include "core/formats/files.h"
#include "core/formats/includes.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/params.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/sources/build_options.h"
#include "core/sources/embedded.h"
#include "core/sources/pyopencl_headers.h"
#include "core/sources/used_headers.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

void checkSourceBytes(std::size_t total, const std::string& lastPath)
{
    if (total > limits::sourceBytes)
        refuse("With {}, the program's sources and headers pass the limit of {}.", lastPath,
               formatBytes(limits::sourceBytes));
}

void addFile(ProgramSource& program, const std::string& path, std::string text)
{
    std::size_t total = text.size();
    for (const SourceFile& file : program.files)
        total += file.text.size();
    checkSourceBytes(total, path);
    program.files.push_back({path, std::move(text)});
}

void addFolder(ProgramSource& program, const fs::path& folder)
{
    const std::string name = (folder / "").parent_path(); // without a trailing slash
    if (!contains(program.includeFolders, name))
        program.includeFolders.push_back(name);
}

/// Adds the headers of the files from `first` on, and theirs in turn.
void followIncludes(ProgramSource& program, std::size_t first, const FileContext& files)
{
    for (std::size_t i = first; i < program.files.size(); ++i) {
        for (const Include& include : possibleIncludes(program.files[i].text)) {
            if (const auto folder = include.name.starts_with("pyopencl-") ? findPyOpenClHeaders() : std::nullopt)
                addFolder(program, *folder);
            for (const fs::path& folder : searchPath(include, program.files[i].path, program.includeFolders)) {
                const std::string path = withoutDots(folder / include.name);
                if (std::error_code missing;
                    !files.edited.contains(path) && !fs::is_regular_file(folder / include.name, missing))
                    continue;
                if (!program.file(path))
                    addFile(program, path, contentOf(path, files));
                break;
            }
        }
    }
}

/// Params can make each line as long as a source.
void addToPrelude(ProgramSource& program, const std::string& line)
{
    program.prelude += line;
    if (program.prelude.size() > limits::sourceBytes)
        refuse("The defines and typedefs pass the limit of {}.", formatBytes(limits::sourceBytes));
}

void define(ProgramSource& program, const Definition& definition)
{
    if (!isIdentifier(definition.name.substr(0, definition.name.find('('))))
        refuse("{} is not a name for a macro.{}", inQuotes(definition.name),
               contains(definition.name, ' ') ? " A value follows an equals sign: TILE=16." : "");
    addToPrelude(program, fmt::format("#define {} {}\n", definition.name, replaced(definition.value, "\n", " \\\n")));
}

/// -I, -D and -U are taken out, so that they mean the same on every driver as the keys "include" and "defines".
void addOptions(ProgramSource& program, const std::string& options, const FileContext& files)
{
    for (const auto& [kind, text] : classifyOptions(optionWords(options))) {
        if (text.empty())
            refuse("The option {} needs a value.", printOptions({{kind, text}}));
        switch (kind) {
        case BuildOption::Kind::Include: addFolder(program, files.resolve(text)); break;
        case BuildOption::Kind::Define: define(program, parseDefine(text)); break;
        case BuildOption::Kind::Undefine:
            if (!isIdentifier(text))
                refuse("-U takes the name of a macro, not {}.", inQuotes(text));
            addToPrelude(program, fmt::format("#undef {}\n", text));
            break;
        case BuildOption::Kind::Driver: program.options.push_back(text); break;
        case BuildOption::Kind::Forbidden:
            refuse("The option {} is not allowed: Kiln gives a compiler only options that are known to write no file "
                   "and to load no code. Remove it. For headers, use -I or the program's sources.",
                   inQuotes(text));
        }
    }
}

void addSource(ProgramSource& program, const fs::path& path, const Scope* params, const FileContext& files)
{
    if (path.string().find_first_of("\"\n") != std::string::npos)
        refuse("A compiler cannot open {}: rename it to have no quote or line break.", path.string());
    program.sources.push_back(path);
    addFolder(program, path.parent_path());
    if (program.file(path.string()))
        return;
    std::string text = contentOf(path, files);
    if (text.find('\0') < 64)
        refuse("{} is not text: it has zero bytes. If it is UTF-16, save it as UTF-8.", path.string());
    addFile(program, path, compiledText(path, std::move(text), params));
}

} // namespace

std::string compiledText(const std::string& path, std::string written, const Scope* params)
{
    if (std::optional<std::string> embedded = embeddedSourceOf(path, written))
        written = std::move(*embedded);
    return params ? substitute(written, *params) : std::move(written);
}

std::string contentOf(const std::string& path, const FileContext& files)
{
    const auto edited = files.edited.find(path);
    return edited != files.edited.end() ? *edited->second : readText(path, limits::sourceBytes).text;
}

ProgramSource gatherProgram(const ProgramSpec& spec, const Scope& scope, const FileContext& files)
{
    ProgramSource program;
    at("sources", [&] {
        if (spec.sources.empty())
            refuse("A program needs at least one source.");
        std::size_t joined = 0; // a source that is listed twice is kept once, but compiled twice
        for (const std::string& source : spec.sources) {
            const std::string path = files.resolve(source);
            addSource(program, path, spec.isTemplate ? &scope : nullptr, files);
            checkSourceBytes(joined += program.file(path)->text.size(), path);
        }
    });
    for (const std::string& folder : spec.include)
        addFolder(program, files.resolve(folder));
    for (const Definition& entry : spec.defines)
        at(joinPlace("defines", entry.name), [&] { define(program, {entry.name, substitute(entry.value, scope)}); });
    at("options", [&] { addOptions(program, substitute(spec.options, scope), files); });
    for (const Definition& entry : spec.typedefs) {
        at(joinPlace("typedefs", entry.name),
           [&] { addToPrelude(program, fmt::format("typedef {} {};\n", substitute(entry.value, scope), entry.name)); });
    }
    followIncludes(program, 0, files);
    return program;
}

ProgramSource gatherForCopy(const ProgramSpec& spec, const Scope& scope, const FileContext& files,
                            const std::vector<std::string>& read)
{
    ProgramSource program = gatherProgram(spec, scope, files);
    addHeaders(program, read, files);
    // The walk cannot read a ${NAME}, and so takes every branch that depends on a param.
    for (const std::string& path : program.sources)
        std::ranges::find(program.files, path, &SourceFile::path)->text = contentOf(path, files);
    const bool mayDefineAny = spec.options.find("${") != std::string::npos;
    const std::string prelude = program.prelude;
    if (mayDefineAny)
        program.prelude.clear();
    for (const Definition& entry : spec.defines) {
        if (entry.value.find("${") != std::string::npos)
            define(program, entry);
    }
    dropUnusedHeaders(program, read, Macros(mayDefineAny));
    program.prelude = prelude;
    return program;
}

void makeMacrosRelative(Workspace& workspace, ProgramSpec& spec, const ProgramSource& program)
{
    const std::vector<std::string> hidden = hiddenHeadersOf(program);
    const auto rewrite = [&](std::string& text) { text = withRelativeMacros(text, program, hidden); };
    rewrite(spec.options);
    std::ranges::for_each(spec.defines, rewrite, &Definition::value);
    std::ranges::for_each(workspace.params, rewrite, &Param::value);
}

std::vector<std::string> gatherOptions(const ProgramSpec& spec, const Scope& scope, const FileContext& files)
{
    ProgramSource program;
    at("options", [&] { addOptions(program, substitute(spec.options, scope), files); });
    return std::move(program.options);
}

bool addHeaders(ProgramSource& program, const std::vector<std::string>& paths, const FileContext& files)
{
    const std::size_t known = program.files.size();
    for (const std::string& header : paths) {
        if (const std::string path = files.resolve(header); !program.file(path))
            addFile(program, path, contentOf(path, files));
    }
    followIncludes(program, known, files);
    return program.files.size() > known;
}

Definition parseDefine(std::string_view text)
{
    const auto equals = text.find('=');
    return {std::string(text.substr(0, equals)),
            equals == std::string_view::npos ? "1" : std::string(text.substr(equals + 1))};
}

} // namespace kiln
