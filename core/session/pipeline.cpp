#include "core/session/pipeline.h"

#include "core/formats/build_log.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/session/planning/guess.h"
#include "core/session/runner.h"
#include "core/session/sources.h"

#include <future>

namespace kiln {
namespace {

class Work
{
public:
    Work(SourceReader& reader, const Job& job, const Target* target, const Control& control, Report& report)
        : m_reader(reader)
        , m_job(job)
        , m_target(target)
        , m_control(control)
        , m_report(report)
    {
    }

    void perform(Goal goal)
    {
        Scope scope = resolveParams(m_job.workspace->params);
        if (goal == Goal::Run)
            planSteps(*m_job.workspace, scope);
        for (const ProgramSpec& spec : m_job.workspace->programs) {
            ProgramSource source = at(m_job.isBare ? "" : joinPlace("programs", spec.name),
                                      [&] { return gatherProgram(spec, scope, m_job.files); });
            for (const SourceFile& file : source.files)
                m_report.files.push_back(file.path);
            m_report.programs.push_back(goal == Goal::Inspect ? inspect(spec.name, source) : build(spec.name, source));
        }
        // While a source has errors its signatures are unreliable, and would only give misleading complaints.
        if (goal == Goal::Build || m_report.hasSourceErrors)
            return;

        if (m_job.isBare) {
            Workspace guessed = *m_job.workspace;
            guessWorkspace(guessed, m_report.programs.front(), m_job.kernel);
            m_report.workspace = std::make_shared<Workspace>(std::move(guessed));
            scope = resolveParams(m_report.workspace->params);
        }
        const PreparedRun run = prepareRun({*m_report.workspace, scope, m_report.programs, m_job.files,
                                            m_target ? &m_target->device : nullptr, m_control.stop});
        std::ranges::copy(run.warnings, std::back_inserter(m_report.diagnostics));
        if (goal == Goal::Run)
            judge(m_report.result.emplace(runPlan(run, *m_target, m_control, [this] { rebuild(); })));
    }

private:
    SourceReader::Answer read(const std::string& name, const ProgramSource& source, const std::stop_token& stop)
    {
        return m_reader.read(name, source, m_target ? m_target->device.dialect : Dialect(), stop);
    }

    ProgramInfo inspect(const std::string& name, const ProgramSource& source)
    {
        auto [reading, failure] = read(name, source, m_control.stop);
        m_report.hasSourceErrors = m_report.hasSourceErrors || reading.hasErrors || !failure.empty();
        return {name, std::move(reading.kernels), std::move(reading.types)};
    }

    DriverBuild askDriver(const std::string& name, const ProgramSource& source)
    {
        DriverBuild built;
        Outcome outcome = attempt([&] {
            built = m_target->driver->ask(ipc::Build{m_target->device.index, name, source},
                                          {m_control.stop, m_control.timeout});
        });
        if (outcome.status == Status::Crashed || outcome.status == Status::Timeout) {
            // A new worker removes the copy of the sources that the killed one had staged.
            attempt([&] { m_target->driver->load(m_control.stop); });
            outcome.message = fmt::format(
                "The compiler of {} {} on this source ({}). A huge expression or a macro that "
                "keeps growing can do that.",
                m_target->device.name, outcome.status == Status::Crashed ? "crashed" : "hung", outcome.message);
        }
        if (!outcome.ok())
            throw Error(std::move(outcome));
        return built;
    }

    /// The driver and libclang work side by side.
    std::pair<DriverBuild, SourceReader::Answer> buildAndRead(const std::string& name, const ProgramSource& source)
    {
        std::stop_source stopReading;
        const std::stop_callback forward(m_control.stop, [&] { stopReading.request_stop(); });
        auto reading = std::async(std::launch::async, [&] { return read(name, source, stopReading.get_token()); });
        try {
            DriverBuild built = askDriver(name, source);
            return {std::move(built), reading.get()};
        } catch (...) {
            stopReading.request_stop();
            throw;
        }
    }

    ProgramInfo build(const std::string& name, ProgramSource& source)
    {
        m_control.announce("Building " + std::filesystem::path(source.sources.back()).filename().string());
        auto [built, answer] = buildAndRead(name, source);
        if (addHeaders(source, answer.reading.headers, m_job.files))
            std::tie(built, answer) = buildAndRead(name, source);

        m_built.emplace_back(name, source);
        m_report.log += built.log;
        std::vector<Diagnostic> diagnostics = parseBuildLog(built.log, source);
        if (!built.succeeded && std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) == 0)
            diagnostics.push_back({.message = std::string(trimmed(built.log).substr(0, 1000))});
        std::ranges::copy(diagnostics, std::back_inserter(m_report.diagnostics));
        if (!built.succeeded) {
            m_report.hasSourceErrors = true;
            throw Error({Status::BuildError,
                         "The build failed: "
                             + describe(*std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity))});
        }
        if (!answer.failure.empty())
            m_report.diagnostics.push_back(
                {.severity = Severity::Warning,
                 .message = fmt::format("libclang could not read the source ({}), so signatures come from the driver, "
                                        "which cannot explain typedefs.",
                                        answer.failure)});
        return {name, mergeKernels(std::move(built.kernels), answer.reading.kernels), std::move(answer.reading.types)};
    }

    void rebuild()
    {
        for (const auto& [name, source] : m_built)
            askDriver(name, source);
    }

    static std::string describe(const Diagnostic& error)
    {
        if (error.file.empty())
            return error.message;
        return fmt::format("{}:{}: {}", std::filesystem::path(error.file).filename().string(), error.line,
                           error.message);
    }

    static void judge(const RunResult& result)
    {
        const auto failed = std::ranges::find(result.checks, false, &CheckResult::passed);
        if (failed != result.checks.end())
            throw Error({Status::Failed, "A check failed. " + kiln::describe(*failed)});
    }

    SourceReader& m_reader;
    const Job& m_job;
    const Target* m_target;
    const Control& m_control;
    Report& m_report;
    std::vector<std::pair<std::string, ProgramSource>> m_built;
};

} // namespace

Report Pipeline::perform(Goal goal, const Job& job, const Target* target, const Control& control)
{
    Report report{.workspace = job.workspace};
    report.outcome = attempt([&] { Work(m_reader, job, target, control, report).perform(goal); });
    return report;
}

} // namespace kiln
