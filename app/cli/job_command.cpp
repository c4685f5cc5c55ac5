#include "app/cli/job_command.h"

#include "core/building/units.h"
#include "core/model/mentions.h"
#include "core/model/params.h"
#include "core/model/variants.h"
#include "core/model/workspace_text.h"
#include "core/os/interruption.h"
#include "core/pipeline/computed_data.h"
#include "core/sources/inputs.h"
#include "core/sources/sources.h"

namespace kiln::cli {

namespace fs = std::filesystem;

std::uint32_t launchNamed(const std::string& name, const Workspace& workspace)
{
    std::vector<std::string> known;
    const std::vector<LaunchEntry> launches = launchesOf(workspace);
    for (std::uint32_t number = 0; number < launches.size(); ++number) {
        const LaunchEntry& entry = launches[number];
        const std::string& id = findStep(workspace, entry.path)->id;
        if (entry.isDisabled)
            continue;
        if (name.empty() || name == id || name == placeOfStep(entry.path) || name == entry.launch->kernel)
            return number;
        known.push_back(entry.launch->kernel);
    }
    if (known.empty())
        refuse("The workspace launches no kernel.");
    refuse("--step: There is no launch {}. {}", inQuotes(name), suggestion(name, known));
}

void JobCommand::declareJob(Flags& flags, JobFlags wanted)
{
    declareDevice(flags, wanted.hasSelector);
    flags.add("FILE", "", m_file, "A source file (.cl, .cu, .ll) or a workspace (.kiln)",
              {.isRequired = true, .isInput = true});
    flags.add("--set", "NAME=VALUE", m_settings, "Give a param another value");
    flags.add("-D", "NAME[=VALUE]", m_defines, "Define a macro");
    flags.add("-I", "FOLDER", m_includes, "Search a folder for headers");
    flags.add("--options", "TEXT", m_buildOptions, "More options for the driver's compiler");
    if (wanted.hasKernel)
        flags.add("--kernel", "NAME", m_kernel, "The kernel of a source file to launch (default: the first)");
    if (wanted.hasVariant)
        flags.add("--variant", "NAME", m_variant, "One of the workspace's variants",
                  {.ifEmpty = "A variant's name is needed"});
}

void JobCommand::declareReport(Flags& flags)
{
    m_runsSteps = true;
    flags.add("--report", "FILE", m_reportFile, "Write the result as .html, or as .md for a pull request",
              {.ifEmpty = "A file's name is needed", .output = OutputRule{OutputKind::Report, checkReportName}});
}

void JobCommand::writeReports()
{
    if (m_reportFile.empty() || !m_job.workspace)
        return;
    checkOutputs();
    ReportContents contents;
    contents.title = fs::path(m_file).filename();
    contents.outcome = m_report.outcome;
    contents.device = m_device;
    contents.workspace = m_job.workspace;
    if (!m_report.findings.empty())
        contents.findings = m_report.findings;
    addToReport(contents);
    at("--report", [&] { saveReport(m_reportFile, contents); });
}

std::vector<fs::path> JobCommand::inputs() const
{
    std::vector<fs::path> files = inputsOf(m_job);
    std::ranges::copy(m_report.files, std::back_inserter(files));
    return files;
}

Job JobCommand::readJob(const std::string& file, const std::string& kernel) const
{
    Job job = openJob(file);
    if (!job.isBare && !kernel.empty())
        refuse("--kernel is for source files; a workspace's steps name their kernels.");
    job.kernel = kernel;
    job.files.mayRunPython = true;

    // A baseline may be from before there were variants.
    const bool choosesVariant = file == m_file || !job.workspace->variants.empty();
    Workspace workspace = at("--variant", [&] { return withVariant(*job.workspace, choosesVariant ? m_variant : ""); });
    for (ProgramSpec& program : workspace.programs) {
        program.options = trimmed(program.options + " " + m_buildOptions);
        if (job.isBare)
            recogniseCompiled(program, job.files);
        if (program.isCompiled())
            continue;
        for (const std::string& text : m_defines) {
            const Definition define = parseDefine(text);
            std::erase_if(program.defines, [&](const Definition& old) { return old.name == define.name; });
            program.defines.push_back(define);
        }
        for (const fs::path folder : m_includes)
            program.include.push_back(folder.is_absolute() ? folder
                                                           : fs::relative(fs::absolute(folder), job.files.folder));
    }
    for (const std::string& setting : m_settings) {
        const auto given = splitSetting("--set", setting, "NAME=VALUE");
        if (job.isBare && !findNamed(workspace.params, given.first))
            workspace.params.push_back({given.first});
        at("--set", [&] { setParamInAll(workspace, given.first, given.second); });
    }
    job.workspace = std::make_shared<Workspace>(std::move(workspace));
    return job;
}

void JobCommand::open(Need need)
{
    m_job = readJob(m_file, m_kernel);
    if (m_runsSteps)
        prepareToCompute(m_job);
    m_target = chooseDevice(need);
    m_isGuessed = m_job.isBare;
}

void JobCommand::guessLaunch()
{
    if (!m_job.isBare)
        return;
    reach(Goal::Validate);
    m_job.workspace = m_report.workspace;
    const auto mentioned = namesMentionedIn(*m_job.workspace);
    std::vector<std::string> used = namesOf(m_job.workspace->params);
    std::erase_if(used, [&](const std::string& name) { return !mentioned.contains(name); });
    for (const Param& param : m_job.workspace->params) {
        if (!contains(used, param.name))
            refuse("--set: The guessed launch has no param {}. {}", inQuotes(param.name), suggestion(param.name, used));
    }
}

void JobCommand::start(Need need)
{
    open(need);
    checkOutputs();
    guessLaunch();
}

Control JobCommand::jobControl()
{
    Control result = control();
    result.onOutput = [this](const ipc::Output& output) { takeOutput(output); };
    return result;
}

void JobCommand::adopt(Report report)
{
    m_report = std::move(report);
    m_report.outcome.place = placeInFile(m_report.outcome.place, *m_job.workspace);
    showProgress({});
    if (!succeeded())
        throw Error(m_report.outcome);
}

void JobCommand::searchVariants(const std::function<void(const Control&)>& search)
{
    m_job.isBare = false;
    const Outcome outcome = attempt([&] {
        const os::Interruption interruption;
        Control stoppable = jobControl();
        stoppable.stop = interruption.token();
        search(stoppable);
    });
    if (outcome.status == Status::BuildError) // A build of its own gives the messages with their lines.
        reach(Goal::Build);
    if (!outcome.ok())
        throw Error(outcome);
}

void JobCommand::printGuess() const
{
    if (!m_isGuessed)
        return;
    const Workspace& workspace = *m_report.workspace;
    for (const LaunchEntry& entry : launchesOf(workspace)) {
        const LaunchSpec& launch = *entry.launch;
        Table table{{"GUESSED", launch.kernel}};
        for (const Param& param : workspace.params)
            table.push_back({param.name, param.value});
        table.push_back({"global", joinFormulas(launch.global)});
        if (!launch.local.empty())
            table.push_back({"local", joinFormulas(launch.local)});
        for (const Field& argument : *launch.args.fields()) {
            const BufferSpec* buffer = findNamed(workspace.buffers, argument.name);
            table.push_back({argument.name, buffer ? describe(*buffer) : describe(argument.value)});
        }
        printTable(table, "ll");
    }
}

} // namespace kiln::cli
