#include "core/tools/history/capture.h"

#include "core/formats/digest.h"
#include "core/formats/files.h"
#include "core/formats/workspace_file.h"
#include "core/model/cuda.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/pipeline/finished_run.h"
#include "core/sources/inputs.h"
#include "core/sources/sources.h"

#include <QDateTime>

#include <set>

namespace kiln {
namespace {

Capture captureOf(const Workspace& workspace, RunSources sources)
{
    sources.workspace = printWorkspace(workspace);
    Workspace setup = workspace;
    retractChosenVariant(setup);
    setup.chosen.clear();
    setup.params.clear();
    RunRecord record{.time = QDateTime::currentMSecsSinceEpoch(),
                     .folder = sources.folder,
                     .digests = {digestOf(sources.workspace)},
                     .setup = digestOf(printWorkspace(setup))};
    for (const auto& [path, text] : sources.files)
        record.digests.files[path] = digestOf(*text);
    for (const auto& [program, code] : sources.compiled)
        record.digests.compiled[program] = digestOf(*code);
    if (!workspace.chosen.empty())
        record.params.push_back({"variant", workspace.chosen});
    for (const Param& param : workspace.params)
        record.params.push_back({param.name, param.value});
    return {std::move(record), std::move(sources)};
}

RunSources sourcesOf(const FinishedRun& run, const FileContext& files)
{
    RunSources sources{files.folder};
    std::vector<ProgramInfo> kernels;
    for (const auto& program : run.built)
        kernels.push_back({program->name, program->result.kernels});
    const std::set<std::string> unused = unusedPrograms(*run.workspace, kernels);
    for (const auto& program : run.built) {
        if (unused.contains(program->name))
            continue;
        for (const BuildUnit& unit : program->units) {
            const ProgramSpec* spec = findNamed(run.workspace->programs, unit.name);
            if (unit.form != BuildUnit::Form::Source) {
                sources.compiled[unit.name] = {program, &unit.code};
                // LLVM IR is edited as text, so Restore needs that too.
                if (spec && !spec->sources.empty() && extensionOf(spec->sources.front()) == ".ll") {
                    const std::string path = files.resolve(spec->sources.front());
                    attempt([&] { sources.files[path] = std::make_shared<std::string>(contentOf(path, files)); });
                }
            }
            for (const SourceFile& file : unit.source.files) {
                if (isTranslation(file.path))
                    continue;
                sources.files.try_emplace(file.path, program, &file.text);
                if (!spec)
                    continue;
                // A file that is not open may have changed on disk since the run. The text as built is then kept.
                attempt([&] {
                    auto written = std::make_shared<std::string>(contentOf(file.path, files));
                    const Scope scope = resolveParams(run.workspace->params);
                    if (*written != file.text
                        && compiledText(file.path, *written, spec->isTemplate ? &scope : nullptr) == file.text)
                        sources.files[file.path] = std::move(written);
                });
            }
        }
    }
    for (const std::string& file : pythonFilesOf(*run.workspace)) {
        const std::string path = files.resolve(file);
        attempt([&] { sources.files[path] = std::make_shared<std::string>(contentOf(path, files)); });
    }
    return sources;
}

std::string kernelName(const Plan& plan, std::size_t number)
{
    const LaunchPlan& launch = plan.launches[number];
    const bool hasNamesake = std::ranges::any_of(plan.launches, [&](const LaunchPlan& other) {
        return other.kernel == launch.kernel && !other.isDisabled() && other.program != launch.program;
    });
    return hasNamesake ? launch.program + "." + launch.kernel : launch.kernel;
}

} // namespace

Benchmark timingsOf(const FinishedRun& run)
{
    if (run.benchmark)
        return *run.benchmark;
    const auto& labels = run.result.labels;
    Benchmark timings{.isHostTimed = run.result.isHostTimed};
    if (timings.isHostTimed)
        timings.warnings.push_back(hostClockWarning(run.target.device.name));
    for (std::size_t i = 0; i < run.times.size(); ++i) {
        const LaunchTime& time = run.times[i];
        if (time.count == 0)
            continue;
        const std::string name = kernelName(*run.plan, i);
        Timing* kernel = findNamed(timings.kernels, name);
        const bool isFirst = !kernel;
        if (isFirst)
            kernel = &timings.kernels.emplace_back(Timing{.name = name, .launches = 0, .sampleCount = 1});
        const auto add = [&](double& sum, std::uint64_t each) { // unknown for one launch is unknown for all
            sum = each > 0 && (isFirst || sum > 0) ? sum + static_cast<double>(each) * time.count : 0;
        };
        add(kernel->bytes, labels[i].bytes);
        add(kernel->flops, labels[i].flops);
        kernel->launches += time.count;
        kernel->time.median += static_cast<double>(time.total);
    }
    for (Timing& kernel : timings.kernels) {
        for (double* sum : {&kernel.bytes, &kernel.flops, &kernel.time.median})
            *sum /= static_cast<double>(kernel.launches);
        kernel.time.low = kernel.time.high = kernel.time.median;
    }

    const std::vector<Event>& events = run.result.events;
    if (std::ranges::count_if(events, [&](const Event& event) { return labels[event.label].isTimedStep(); }) > 1) {
        const auto span = static_cast<double>(spanOfSteps(events, labels) - compilingTime(events, labels));
        timings.total = {.name = "all steps", .time = {span, span, span}, .sampleCount = 1};
    }
    return timings;
}

Capture captureRun(const FinishedRun& run, const FileContext& files)
{
    Capture capture = captureOf(*run.workspace, sourcesOf(run, files));
    RunRecord& record = capture.record;
    record.kind = run.benchmark ? RunRecord::Kind::Benchmark : RunRecord::Kind::Run;
    record.lastStep = placeOfStep(run.lastStep);
    record.checks = run.result.checks.size();
    for (const CheckResult& check : run.result.checks) {
        if (!check.passed())
            record.failures.push_back(describe(check));
    }
    record.timings = timingsOf(run);
    record.timings.device = run.target.device.fullName();
    record.timings.driver = run.target.device.driverVersion;
    return capture;
}

Capture captureEdits(const Job& job, const std::vector<std::string>& paths)
{
    std::set<std::string> wanted(paths.begin(), paths.end());
    for (const ProgramSpec& program : job.workspace->programs) {
        for (const std::string& source : program.sources)
            wanted.insert(job.files.resolve(source));
        if (program.isCompiled())
            wanted.erase(job.files.resolve(program.spirv + program.binary));
    }
    RunSources sources{job.files.folder};
    for (const std::string& path : wanted)
        attempt([&] { sources.files[path] = std::make_shared<std::string>(contentOf(path, job.files)); });
    Capture capture = captureOf(*job.workspace, std::move(sources));
    capture.record.kind = RunRecord::Kind::Edits;
    return capture;
}

RunSources withoutUnusedPrograms(RunSources sources, const Job& job, const std::vector<ProgramInfo>& programs)
{
    const std::vector<std::filesystem::path> used =
        inputsOf(withoutPrograms(job, unusedPrograms(*job.workspace, programs)));
    for (const std::filesystem::path& path : inputsOf(job)) {
        if (!contains(used, path))
            sources.files.erase(path);
    }
    return sources;
}

} // namespace kiln
