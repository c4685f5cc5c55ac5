// kiln-worker: holds one OpenCL driver, so that whatever the driver or a kernel does costs only this process.

#include "app/worker/engine.h"
#include "app/worker/recording.h"
#include "core/ipc/server.h"
#include "core/model/overloaded.h"
#include "core/opencl/discovery.h"
#include "core/os/process.h"
#include "core/os/streams.h"

using namespace kiln;
using namespace kiln::ipc;

namespace {

/// Builds run in a private folder, where a relative path in the environment would lead somewhere else.
void anchorFolderVariables()
{
    for (const char* name : {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR", "cl_cache_dir",
                             "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME", "HOME", "TMPDIR"}) {
        const char* value = std::getenv(name);
        std::error_code error;
        if (const auto path = std::filesystem::absolute(value ? value : "", error); !error && !path.empty())
            os::setVariable(name, path);
    }
}

} // namespace

int main(int argc, char**)
{
    if (argc > 1 || os::isTerminal(os::Stream::Input)) {
        std::puts("kiln-worker " KILN_VERSION ": a helper that kiln and kiln-cli start themselves.");
        return 0;
    }
    os::leadProcessGroup(); // A driver's compiler may start processes of its own.
    anchorFolderVariables();

    Server server;
    Engine engine;
    std::optional<WorkerRecording> recording;
    const auto notify = [&](const auto& notice) { server.notify(notice); };
    const Overloaded answer{
        [](FindDrivers&) -> Message { return cl::surveyMachine(); },
        [&](LoadDriver& request) -> Message { return PlatformList{engine.load(request.library, request.partitions)}; },
        [&](Build& request) -> Message { return engine.build(request.device, request.name, request.units); },
        [&](GetBinary& request) -> Message { return ProgramBinary{engine.binary(request.device, request.name)}; },
        [&](RunProbe& request) -> Message {
            return ProbeValues{engine.probe(request.device, request.units, request.kernel, request.count)};
        },
        [&](GetImageFormats& request) -> Message { return ImageFormatList{engine.imageFormats(request.device)}; },
        [&](GetProperties& request) -> Message { return PropertyList{engine.costlyProperties(request.device)}; },
        [&](GetObjects& request) -> Message { return ObjectList{engine.liveObjects(request.device)}; },
        [&](MeasurePeaks& request) -> Message { return engine.peaks(request.device, notify); },
        [&](KeepArrays& request) -> Message { return ArrayKeys{engine.keepArrays(request.keys)}; },
        [&](PutArray& request) -> Message {
            engine.appendToArray(request.key, request.totalBytes, request.bytes);
            return Done{};
        },
        [&](MapArray& request) -> Message {
            engine.mapArray(request.key, request.path);
            return Done{};
        },
        [&](Run& request) -> Message {
            return engine.run(request.device, request.id, request.plan,
                              {request.stepwise, request.isInteractive, notify, std::move(request.sampling),
                               request.isGuarded, request.keepsInputs});
        },
        [&](RunTrial& request) -> Message { return engine.runTrial(request.device, request.trial, notify); },
        [&](GetLocalSizes& request) -> Message {
            return LocalSizeList{engine.chosenLocalSizes(request.device, request.globalSizes)};
        },
        [&](BeginSteps& request) -> Message {
            engine.beginSteps(request.device, request.id, std::move(request.setup), notify, notify);
            return Done{};
        },
        [&](Advance& request) -> Message { return engine.advance(request.condition); },
        [&](GetSteppedResult& request) -> Message { return engine.steppedResult(request.wantsEvents); },
        [&](Seek& request) -> Message { return engine.seek(request.position, request.id, request.dropsProbes); },
        [&](TraceLaunch& request) -> Message { return engine.trace(request.launch, request.request); },
        [&](ProbeLaunch& request) -> Message { return engine.probeLaunch(request.launch, request.request); },
        [&](ScanSlice& request) -> Message {
            Scanner& scanner = engine.scanner(request.run);
            for (const std::uint64_t id : request.dropped)
                scanner.drop(id);
            if (request.query)
                scanner.start(request.id, *request.query, request.path);
            return scanner.advance(request.id);
        },
        [&](StartRecording& request) -> Message {
            recording.emplace(request.setup);
            return Done{};
        },
        [&](FollowRecording& request) -> Message {
            if (!recording)
                refuse("No application is being recorded.");
            RecordingProgress progress = recording->follow(request.captures, request.stops);
            if (progress.exitStatus && !progress.hasMorePieces)
                recording.reset();
            return progress;
        },
        []<typename Other>(Other&) -> Message requires(!IsWorkerRequest<Other>){
                                       refuse("kiln-worker does not take this request.");
}
,
}
;
server.serve([&](Message& request) { return std::visit(answer, request); });
}
