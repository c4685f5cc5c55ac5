#include "core/session/history/restoring.h"

#include "core/formats/workspace_file.h"
#include "core/model/error.h"
#include "core/model/params.h"
#include "core/session/building/units.h"
#include "core/session/history/capture.h"
#include "core/session/live/document.h"
#include "core/session/sources.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Undo and redo both trade the text for the one that is kept here, so neither loses what was typed in between.
class TextSwap : public QUndoCommand
{
public:
    TextSwap(SourceSet& sources, std::string path, std::string text)
        : m_sources(sources)
        , m_path(std::move(path))
        , m_text(std::move(text))
    {
    }

    void redo() override { trade(); }
    void undo() override { trade(); }

private:
    void trade()
    {
        attempt([this] { // its tab may have been closed since, and the file removed
            m_sources.open(m_path);
            UnsavedWork::File file = m_sources.unsavedWork(m_path);
            std::swap(file.text, m_text);
            m_sources.restore(file);
        });
    }

    SourceSet& m_sources;
    std::string m_path, m_text;
};

/// No editor holds compiled code, so the file that the program names now may be the only copy of a newer version.
void restoreCompiled(ProgramSpec& program, const std::string& code, const FileContext& files, Restoration& restoration)
{
    std::vector<Diagnostic> ignored;
    std::string present;
    attempt([&] {
        present = gatherUnit(program, resolveParams(restoration.workspace.params), files, nullptr, ignored).code;
    });
    if (present == code)
        return;
    fs::path name = program.isCompiled() ? program.spirv + program.binary : program.sources.front();
    name.replace_extension(fmt::format("{}.{}", digestOf(code).substr(0, 8), program.binary.empty() ? "spv" : "bin"));
    if (const fs::path path = files.resolve(name); !fs::exists(path)) {
        fs::create_directories(path.parent_path());
        writeText(path, {code});
        restoration.hasRewritten = true;
    }
    useCompiledFile(program, name);
}

} // namespace

void useCompiledFile(ProgramSpec& program, const std::string& path)
{
    (program.binary.empty() ? program.spirv : program.binary) = path;
    program.sources.clear();
}

Restoration prepareRestoration(const RunSources& sources, const Job& document)
{
    Restoration restoration{relocated(parseWorkspace(sources.workspace), sources.folder, document.files.folder)};
    for (const auto& [path, text] : sources.files) {
        if (!document.files.edited.contains(path) && !fs::exists(path)) {
            fs::create_directories(fs::path(path).parent_path());
            writeText(path, {*text});
            restoration.hasRewritten = true;
        } else if (contentOf(path, document.files) != *text) {
            restoration.files[path] = text;
        }
    }
    for (ProgramSpec& program : restoration.workspace.programs) {
        const auto code = sources.compiled.find(program.name);
        const bool hasText =
            !program.sources.empty() && sources.files.contains(document.files.resolve(program.sources.front()));
        if (code != sources.compiled.end() && !hasText)
            restoreCompiled(program, *code->second, document.files, restoration);
    }
    return restoration;
}

bool applyRestoration(const Restoration& restoration, Document& document, const QString& title)
{
    // By their texts, since a workspace that was edited here may hold the same in another form.
    const bool isSameWorkspace = printWorkspace(restoration.workspace) == printWorkspace(document.workspace());
    if (restoration.files.empty() && isSameWorkspace)
        return restoration.hasRewritten;
    for (const auto& file : restoration.files)
        document.sources().open(file.first);
    QUndoStack& undo = document.undoStack();
    undo.beginMacro(title);
    for (const auto& [path, text] : restoration.files)
        undo.push(new TextSwap(document.sources(), path, *text));
    if (!isSameWorkspace)
        document.edit(title, [&](Workspace& workspace) { workspace = restoration.workspace; });
    undo.endMacro();
    return true;
}

} // namespace kiln
