#include "core/tools/history/restoring.h"

#include "core/building/units.h"
#include "core/formats/digest.h"
#include "core/formats/files.h"
#include "core/formats/workspace_file.h"
#include "core/model/error.h"
#include "core/model/params.h"
#include "core/sources/sources.h"
#include "core/tools/history/capture.h"
#include "core/tools/history/history_store.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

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

bool keepEdits(HistoryStore& store, const Capture& edits, std::uint64_t restoredNumber)
{
    const auto holdsThem = [&](const StoredRun& run) {
        return run.record && run.record->digests.files == edits.record.digests.files
            && run.record->digests.workspace == edits.record.digests.workspace;
    };
    if (std::ranges::any_of(store.list(), holdsThem))
        return false;
    store.add(edits, fmt::format("before restoring {}", restoredNumber));
    return true;
}

} // namespace kiln
