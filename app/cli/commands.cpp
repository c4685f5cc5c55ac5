#include "app/cli/commands.h"

#include "app/cli/device_commands.h"
#include "app/cli/exchange_commands.h"
#include "app/cli/fault_commands.h"
#include "app/cli/flag_values.h"
#include "app/cli/job_flags.h"
#include "app/cli/output_flags.h"
#include "app/cli/progress_line.h"
#include "app/cli/tuning_commands.h"
#include "core/building/binaries.h"
#include "core/building/translations.h"
#include "core/devices/ceilings.h"
#include "core/devices/run_data.h"
#include "core/formats/files.h"
#include "core/formats/trace.h"
#include "core/formats/workspace_file.h"
#include "core/model/mentions.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/pipeline/benchmarking.h"
#include "core/pipeline/pipeline.h"
#include "core/planning/planner.h"
#include "core/sources/sources.h"

#include <iostream>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;
using Command = Options::Command;

void buildEverywhere(const Options& options, Answer& answer)
{
    const Job job = jobFor(options);
    const std::vector<DriverStatus> drivers = driversFor(options, answer);
    answer.deviceBuilds = buildForAll(job, targetsOf(drivers), {.timeout = ipc::Seconds(options.timeout)});
    for (const auto& [device, report, nanoseconds] : answer.deviceBuilds) {
        for (const Diagnostic& diagnostic : report.diagnostics) {
            if (!contains(answer.report.diagnostics, diagnostic))
                answer.report.diagnostics.push_back(diagnostic);
        }
        if (answer.report.programs.empty() && report.outcome.ok())
            answer.report.programs = report.programs;
    }
    if (Outcome outcome = overallOutcome(answer.deviceBuilds); !outcome.ok())
        throw Error(std::move(outcome));
}

/// The commands that build.
class Invocation
{
public:
    Invocation(const Options& options, Answer& answer)
        : m_options(options)
        , m_answer(answer)
        , m_job(jobFor(options))
        , m_target(options.command == Command::Compare ? comparedTarget(options, options.device, answer)
                                                       : targetFor(options, answer))
        , m_progress(!options.json)
    {
        answer.isGuessed = m_job.isBare;
        if (options.command != Command::New) // Its file may stay if it is the same, which only the guess can tell.
            checkOutputs(options, &m_job);
    }

    void build()
    {
        reach(Goal::Build);
        checkOutputsAgain();
        if (const Report& report = m_answer.report; !m_options.translationFile.empty()) {
            if (report.translations.size() != 1)
                refuse("--save-translation needs one CUDA program, and there are {}.", report.translations.size());
            saveTranslation(report.translations.front(), m_options.translationFile);
        }
        if (m_options.binaryFile.empty())
            return;
        if (m_options.program.empty() && m_answer.report.built.size() > 1)
            refuse("The workspace has several programs. Choose the one to save with --program.");
        saveBinary(m_answer.report, m_options.program, m_options.binaryFile,
                   m_options.rawBinary ? BinaryFile::Raw : BinaryFile::Checked,
                   {.timeout = ipc::Seconds(m_options.timeout)});
    }

    void create()
    {
        checkWorkspaceName(m_options.output);
        checkWritable(m_options.output);
        guess();
        const Workspace workspace = relocated(*m_job.workspace, m_job.files.folder, folderOf(m_options.output));
        const std::string text = printWorkspace(workspace);
        if (!fs::is_regular_file(m_options.output) || readPart(m_options.output, 0, text.size() + 1) != text)
            checkOutputsAgain();
        saveWorkspace(m_options.output, workspace);
    }

    void run()
    {
        if (m_job.isBare)
            guess();
        for (const std::string& save : m_options.saves) {
            const auto target = splitSetting("--save", save, "BUFFER=FILE");
            at("--save", [&] { bufferIndex(*m_job.workspace, target.first); });
        }
        for (const std::string& buffer : m_options.statistics)
            at("--stats", [&] { bufferIndex(*m_job.workspace, buffer); });

        if (!m_options.until.empty())
            m_job.lastStep = at("--until", [&] { return stepNamed(*m_job.workspace, m_options.until); });
        reachResult(Goal::Run);
    }

    void bench()
    {
        if (m_job.isBare)
            guess();
        m_job.isCold = m_options.isCold;
        if (!m_options.baselineFile.empty())
            m_job.baseline = std::make_shared<Baseline>(at("--baseline", [&] { return baselineFor(m_options); }));
        if (const auto known = recallPeaks(m_target.device.fullName(), m_target.device.driverVersion))
            m_answer.peaks = known->peaks;
        reachResult(Goal::Bench);
        const Benchmark& benchmark = m_answer.report.benchmark.value();
        if (m_job.baseline && m_job.baseline->job && !benchmark.isInterleaved)
            refuse("--baseline: {}", benchmark.warnings.front());
        refuseSlower(benchmark);
    }

    void investigate(Report (*command)(const FaultContext&))
    {
        if (m_job.isBare)
            guess();
        searchForFaults(command);
    }

    void search(decltype(&sweepCommand) command)
    {
        if (m_job.isBare)
            guess();
        m_job.isBare = false;
        const Outcome outcome = attempt([&] { command(m_options, m_job, m_target, control(), m_answer); });
        m_progress.clear();
        if (outcome.status == Status::BuildError) // for the messages with their lines
            reach(Goal::Build);
        if (!outcome.ok())
            throw Error(outcome);
    }

private:
    void searchForFaults(Report (*command)(const FaultContext&))
    {
        conclude(command({m_options, m_answer, m_pipeline, m_job, m_target, control()}));
    }

    void reachResult(Goal goal)
    {
        const Outcome outcome = attempt([&] { m_options.findsNan ? searchForFaults(findNanCommand) : reach(goal); });
        if (m_answer.report.result) // after a failed check too, when the data are wanted most
            collect(*m_answer.report.result);
        if (!outcome.ok())
            throw Error(outcome);
    }

    Control control()
    {
        return {.timeout = ipc::Seconds(m_options.timeout),
                .onActivity = [this](const std::string& activity) { m_progress.show(activity); },
                .onOutput = [this](const ipc::Output& output) { print(output); }};
    }

    void reach(Goal goal) { conclude(m_pipeline.perform(goal, m_job, &m_target, control())); }

    void conclude(Report report)
    {
        m_answer.report = std::move(report);
        m_progress.clear();
        if (!m_answer.report.outcome.ok())
            throw Error(m_answer.report.outcome);
    }

    /// Settles a bare file's launch, so that flags can be checked against its params and buffers.
    void guess()
    {
        reach(Goal::Validate);
        m_job.workspace = m_answer.report.workspace;
        const auto mentioned = namesMentionedIn(*m_job.workspace);
        std::vector<std::string> used = namesOf(m_job.workspace->params);
        std::erase_if(used, [&](const std::string& name) { return !mentioned.contains(name); });
        for (const Param& param : m_job.workspace->params) {
            if (!contains(used, param.name))
                refuse("--set: The guessed launch has no param {}. {}", inQuotes(param.name),
                       suggestion(param.name, used));
        }
    }

    void print(const ipc::Output& output)
    {
        m_answer.output += output.text;
        m_answer.outputCut = output.cut;
        if (!m_options.json) {
            m_progress.stop();
            std::cout << output.text << std::flush;
        }
    }

    /// A build also finds the headers that macros name.
    void checkOutputsAgain() const { checkOutputs(m_options, &m_job, m_answer.report.files); }

    void collect(const RunResult& result)
    {
        checkOutputsAgain();
        if (!m_options.traceFile.empty())
            at("--trace", [&] { saveTrace(m_options.traceFile, result, m_target.device.name); });
        const RunData data(m_target.driver, result.id);
        const auto layoutOf = [&](const std::string& name) {
            return result.buffers.at(bufferIndex(*m_job.workspace, name)).layout;
        };
        for (const std::string& buffer : m_options.statistics)
            m_answer.statistics.push_back({layoutOf(buffer), data.ask(query::Summary{{buffer}})});
        for (const std::string& save : m_options.saves) {
            const auto target = splitSetting("--save", save, "BUFFER=FILE");
            at("--save " + save, [&] { data.save(layoutOf(target.first), target.second); });
        }
    }

    const Options& m_options;
    Answer& m_answer;
    Job m_job;
    Target m_target;
    Pipeline m_pipeline;
    ProgressLine m_progress;
};

} // namespace

void execute(const Options& options, Answer& answer)
{
    switch (options.command) {
    case Command::Devices: return listDevices(options, answer);
    case Command::Build:
        return options.allDevices ? buildEverywhere(options, answer) : Invocation(options, answer).build();
    case Command::New: return Invocation(options, answer).create();
    case Command::Run: return Invocation(options, answer).run();
    case Command::Bench: return Invocation(options, answer).bench();
    case Command::Check: return Invocation(options, answer).investigate(checkCommand);
    case Command::Compare: return Invocation(options, answer).investigate(compareCommand);
    case Command::Debug: return Invocation(options, answer).investigate(debugCommand);
    case Command::Tune: return Invocation(options, answer).search(tuneCommand);
    case Command::Sweep: return Invocation(options, answer).search(sweepCommand);
    case Command::Import: return importDocument(options, answer);
    case Command::Export: return exportDocument(options, answer);
    case Command::Peak: return measureCeilings(options, answer);
    }
}

} // namespace kiln::cli
