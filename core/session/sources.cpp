#include "core/session/sources.h"

#include "core/formats/files.h"
#include "core/formats/includes.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/params.h"
#include "core/model/text.h"

#include <QProcess>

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
        const fs::path beside = fs::path(program.files[i].path).parent_path();
        for (const Include& include : possibleIncludes(program.files[i].text)) {
            std::vector<std::string> folders = program.includeFolders;
            if (include.isQuoted)
                folders.insert(folders.begin(), beside);
            for (const fs::path folder : folders) {
                const std::string path = (folder / include.name).lexically_normal();
                if (std::error_code missing; !files.edited.contains(path) && !fs::is_regular_file(path, missing))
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

/// -I and -D are taken out, so that they mean the same on every driver as the keys "include" and "defines".
void addOptions(ProgramSource& program, const std::string& options, const FileContext& files)
{
    const QStringList words = QProcess::splitCommand(QString::fromStdString(options));
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string option = word->toStdString();
        if (!option.starts_with("-I") && !option.starts_with("-D")) {
            program.options.push_back(option);
            continue;
        }
        if (option.size() == 2 && word + 1 == words.end())
            refuse("The option {} needs a value.", option);
        const std::string value = option.size() > 2 ? option.substr(2) : (++word)->toStdString();
        if (option[1] == 'I')
            addFolder(program, files.resolve(value));
        else
            define(program, parseDefine(value));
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
    addFile(program, path, params ? substitute(text, *params) : std::move(text));
}

} // namespace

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
