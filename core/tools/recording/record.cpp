#include "core/tools/recording/record.h"

#include "core/formats/includes.h"
#include "core/hosting/recorded_application.h"
#include "core/ipc/child.h"
#include "core/ipc/remote.h"
#include "core/model/params.h"
#include "core/model/recording_format.h"
#include "core/model/text.h"
#include "core/sources/sources.h"

#include <fstream>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Takes the number of launches to capture and whether to stop the application.
using Follow = std::function<RecordingProgress(std::uint32_t, bool)>;

int followToTheEnd(const Follow& follow, const RecordControl& control)
{
    constexpr std::chrono::seconds patience{2};
    std::optional<std::chrono::steady_clock::time_point> lastStop;
    for (;;) {
        const auto now = std::chrono::steady_clock::now();
        const bool stops = control.stop.stop_requested() && (!lastStop || now - *lastStop > patience);
        lastStop = stops ? now : lastStop;
        const RecordingProgress progress = follow(control.takeWantedCaptures ? control.takeWantedCaptures() : 0, stops);
        if (control.onProgress)
            control.onProgress(progress);
        if (progress.exitStatus && !progress.hasMorePieces)
            return *progress.exitStatus;
    }
}

void storePiece(const RecordingPiece& piece, const fs::path& folder)
{
    const bool isManifest = piece.name == recording::manifestName;
    const fs::path path = folder / (isManifest ? ".new" : piece.name);
    if (!(isManifest || isLogName(piece.name) || isDataName(piece.name))
        || piece.offset != (fs::exists(path) ? fs::file_size(path) : 0))
        throw Error({Status::Disconnected, "The host's worker sent a file that is no part of a recording."});
    if (!(std::ofstream(path, std::ios::binary | std::ios::app) << piece.bytes << std::flush))
        refuse("Cannot write {}. Is the disk full?", path.string());
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    if (isManifest)
        fs::rename(path, folder / piece.name);
}

/// Writes each header in the place of its #include, where Kiln has the header.
class Inliner
{
public:
    explicit Inliner(const ProgramSource& program)
        : m_program(program)
        , m_text(program.prelude)
    {
        for (const std::string& source : program.sources)
            add(*program.file(source));
    }

    std::string take() { return std::move(m_text); }

private:
    const SourceFile* headerOf(const SourceLine& line, const SourceFile& includer) const
    {
        const std::optional<Include> include =
            line.directive() == "include" ? headerNameIn(line.operands) : std::nullopt;
        for (const fs::path& folder :
             include ? searchPath(*include, includer.path, m_program.includeFolders) : std::vector<fs::path>()) {
            if (const SourceFile* header = m_program.file((folder / include->name).lexically_normal().native()))
                return header;
        }
        return nullptr;
    }

    void add(const SourceFile& file)
    {
        if (contains(m_open, &file)) // Its guard would leave it empty.
            return;
        if (m_text.size() > limits::sourceBytes)
            refuse("The source has more than {} with its headers written out.", formatBytes(limits::sourceBytes));
        m_open.push_back(&file);
        std::string closing;
        std::size_t copied = 0;
        const auto resume = [&] {
            m_text +=
                fmt::format("\n#line {} \"{}\"\n", 1 + std::count(file.text.data(), file.text.data() + copied, '\n'),
                            replaced(replaced(fs::path(file.path).filename().string(), "\\", "_"), "\"", "_"));
        };
        resume();
        forEachSourceLine(file.text, [&](const SourceLine& line) {
            const bool isOnce = line.directive() == "pragma" && trimmed(line.operands) == "once";
            const SourceFile* header = headerOf(line, file);
            if (!header && !isOnce)
                return;
            m_text.append(file.text, copied, line.begin - copied);
            copied = line.end;
            if (isOnce) {
                m_text += fmt::format("#ifndef KILN_ONCE_{0}\n#define KILN_ONCE_{0}", &file - m_program.files.data());
                closing += "\n#endif\n";
            } else {
                add(*header);
            }
            resume();
        });
        m_text.append(file.text, copied).append(closing);
        m_open.pop_back();
    }

    const ProgramSource& m_program;
    std::string m_text;
    std::vector<const SourceFile*> m_open;
};

} // namespace

int record(const RecordRequest& request, const RecordControl& control)
{
    std::ranges::for_each(request.setup.environment, ipc::checkVariable);
    checkRecordingFolder(request.output);
    // An older recording must survive a command that cannot start.
    if (!request.host.isRemote()) {
        os::Application::locate(request.setup.command.at(0), request.setup.folder, request.setup.environment);
        prepareRecordingFolder(request.output);
        using Streams = os::Application::Streams;
        RecordedApplication application(request.setup, request.output,
                                        request.sharesStreams ? Streams::Shared : Streams::Piped);
        const auto follow = [&](std::uint32_t captures, bool stops) {
            application.captureNext(captures);
            if (stops)
                application.stop();
            return application.wait(std::chrono::milliseconds(50));
        };
        return followToTheEnd(follow, control);
    }
    constexpr ipc::Seconds timeout{120};
    ipc::Child worker(ipc::workerCommand(request.host), request.host.name);
    worker.ask(ipc::StartRecording{request.setup}, {control.stop, timeout});
    prepareRecordingFolder(request.output);
    const auto follow = [&](std::uint32_t captures, bool stops) {
        RecordingProgress progress = worker.ask(ipc::FollowRecording{captures, stops}, {{}, timeout});
        for (const RecordingPiece& piece : std::exchange(progress.pieces, {}))
            storePiece(piece, request.output);
        return progress;
    };
    return followToTheEnd(follow, control);
}

Replacement replacementFrom(const Job& job, const std::string& kernel)
{
    const Workspace& workspace = *job.workspace;
    std::string name;
    for (const LaunchEntry& entry : launchesOf(workspace))
        name = entry.launch->kernel == kernel ? entry.launch->program : name;
    const ProgramSpec* program =
        workspace.programs.size() == 1 ? workspace.programs.data() : findNamed(workspace.programs, name);
    if (!isIdentifier(kernel) || !program)
        refuse("The workspace launches no kernel {}.", inQuotes(kernel));
    if (program->isCompiled() || !program->link.empty()
        || std::ranges::any_of(program->sources, [](const std::string& source) { return source.ends_with(".cu"); }))
        refuse("The edited {} must be OpenCL C source that is not linked with other programs.", kernel);
    const Scope scope = resolveParams(workspace.params);
    ProgramSource source = gatherProgram(*program, scope, job.files);
    ProgramSpec withoutOptions = *program; // The application's own apply, and may differ from build to build.
    withoutOptions.options.clear();
    source.prelude = gatherProgram(withoutOptions, scope, job.files).prelude;
    return {kernel, Inliner(source).take()};
}

} // namespace kiln
