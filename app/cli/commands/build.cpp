#include "app/cli/job_command.h"
#include "core/building/binaries.h"
#include "core/building/translations.h"
#include "core/pipeline/all_devices.h"
#include "core/planning/launches.h"

namespace kiln::cli {
namespace {

void printResources(const std::vector<ProgramInfo>& programs)
{
    Table table{{"KERNEL", "REGISTERS", "SPILLS", "STACK", "LOCAL", "PRIVATE", "MAX GROUP", "MULTIPLE"}};
    const auto told = [](const std::optional<std::uint64_t>& figure, auto format) {
        return figure ? format(*figure) : "-";
    };
    for (const ProgramInfo& program : programs) {
        for (const KernelInfo& kernel : program.kernels) {
            const KernelResources figures = kernel.resources.value_or(KernelResources());
            table.push_back({kernel.name, told(figures.registers, formatCount),
                             told(figures.spillStoreBytes, formatBytes), told(figures.stackBytes, formatBytes),
                             formatBytes(figures.localBytes), formatBytes(figures.privateBytes),
                             formatCount(figures.groupSize), formatCount(figures.groupMultiple)});
        }
    }
    printOut("{}", table.size() > 1 ? "\n" : "");
    printTable(table, "lrrrrrrr");
}

void printKernels(const std::vector<ProgramInfo>& programs, const DeviceInfo& device)
{
    std::size_t count = 0;
    for (const ProgramInfo& program : programs) {
        for (const KernelInfo& kernel : program.kernels) {
            std::vector<std::string> parameters;
            for (const Parameter& parameter : kernel.parameters)
                parameters.emplace_back(
                    trimmed(declaredType(parameter) + " " + parameterName(kernel, parameters.size())));
            printOut("{}({})\n", kernel.name, fmt::join(parameters, ", "));
            ++count;
        }
    }
    printResources(programs);
    printOut("{} built for {}.\n", plural(count, "kernel"), device.name);
}

Json resourcesJson(const KernelResources& figures)
{
    return {{"registers", orNull(figures.registers)},
            {"spill_store_bytes", orNull(figures.spillStoreBytes)},
            {"spill_load_bytes", orNull(figures.spillLoadBytes)},
            {"stack_bytes", orNull(figures.stackBytes)},
            {"local_bytes", figures.localBytes},
            {"private_bytes", figures.privateBytes},
            {"max_group_size", figures.groupSize},
            {"group_multiple", figures.groupMultiple}};
}

Json kernelsJson(const std::vector<ProgramInfo>& programs)
{
    Json list = Json::array();
    for (const ProgramInfo& program : programs) {
        for (const KernelInfo& kernel : program.kernels) {
            Json arguments = Json::array();
            for (const Parameter& parameter : kernel.parameters) {
                const bool isKnown = parameter.kind != Parameter::Kind::Unknown;
                const std::string type = parameter.type.name + (parameter.kind == Parameter::Kind::Pointer ? "*" : "");
                arguments.push_back({{"name", parameterName(kernel, arguments.size())},
                                     {"type", isKnown ? Json(type) : Json()},
                                     {"space", isKnown ? Json(spaceName(parameter.space)) : Json()},
                                     {"declared", isKnown ? Json(parameter.spelling) : Json()}});
            }
            list.push_back({{"name", kernel.name},
                            {"program", program.name},
                            {"args", std::move(arguments)},
                            {"resources", kernel.resources ? resourcesJson(*kernel.resources) : Json()}});
        }
    }
    return list;
}

Json deviceBuildJson(const DeviceBuild& entry)
{
    Json object{{"device", deviceJson(entry.device)}};
    object.update(reportJson(entry.report));
    object.update({{"kernels", kernelsJson(entry.report.programs)}, {"log", entry.report.log}});
    return object;
}

class BuildCommand : public JobCommand
{
    void declare(Flags& flags) override
    {
        declareJob(flags, {.hasKernel = false});
        flags.add("--save-binary", "FILE", m_binaryFile, "Save the device binary, for a program's \"binary\" key",
                  {.output = OutputRule{OutputKind::Binary}});
        flags.add("--program", "NAME", m_program, "The program to save, where there are several",
                  {.needs = "--save-binary"});
        flags.add("--raw", m_isRaw, "Save only the driver's bytes, for your own host code", {.needs = "--save-binary"});
        flags.add("--save-translation", "FILE.cl", m_translationFile, "Save the OpenCL C that a CUDA source becomes",
                  {.output = OutputRule{OutputKind::Report, checkTranslationName}});
        flags.add("--all-devices", m_isForAll, "Build for every device at once",
                  {.excludes = {"--save-binary", "--save-translation", "--device"}});
    }

    void run() override
    {
        if (m_isForAll)
            return buildEverywhere();
        open();
        checkOutputs();
        reach(Goal::Build);
        checkOutputs();
        if (!m_translationFile.empty()) {
            if (m_report.translations.size() != 1)
                refuse("--save-translation needs one CUDA program, and there are {}.", m_report.translations.size());
            saveTranslation(m_report.translations.front(), m_translationFile);
        }
        if (m_binaryFile.empty())
            return;
        if (m_program.empty() && m_report.built.size() > 1)
            refuse("The workspace has several programs. Choose the one to save with --program.");
        saveBinary(m_report, m_program, m_binaryFile, m_isRaw ? BinaryFile::Raw : BinaryFile::Checked,
                   {.timeout = ipc::Seconds(m_timeout)});
    }

    void buildEverywhere()
    {
        const Job job = readJob(m_file, m_kernel);
        loadDevices(Need::AllDevices);
        m_builds = buildForAll(job, targetsOf(m_drivers), {.timeout = ipc::Seconds(m_timeout)});
        for (const auto& [device, report, nanoseconds] : m_builds) {
            for (const Diagnostic& diagnostic : report.diagnostics) {
                if (!contains(m_report.diagnostics, diagnostic))
                    m_report.diagnostics.push_back(diagnostic);
            }
            if (m_report.programs.empty() && report.outcome.ok())
                m_report.programs = report.programs;
        }
        if (Outcome outcome = overallOutcome(m_builds); !outcome.ok())
            throw Error(std::move(outcome));
    }

    void printMessages() const override
    {
        if (m_builds.empty())
            JobCommand::printMessages();
        for (const DeviceBuild& build : m_builds)
            printDiagnostics(build.report.diagnostics, fmt::format("[{}] ", build.device.id));
    }

    void printText() const override
    {
        Table table{{"ID", "NAME", "TIME", "RESULT"}};
        for (const auto& [device, report, nanoseconds] : m_builds)
            table.push_back({device.id, device.name, formatDuration(nanoseconds), describeBuild(report)});
        printTable(table, "llrl");
        if (m_isForAll || !succeeded())
            return;
        printKernels(m_report.programs, m_target.device);
        printWritten(m_translationFile);
        printWritten(m_binaryFile);
    }

    void addJson(Json& object) const override
    {
        object["kernels"] = kernelsJson(m_report.programs);
        object["refused"] = listOf(m_report.refused, [](const RefusedKernel& kernel) -> Json {
            return {{"name", kernel.name},
                    {"file", kernel.cause.file},
                    {"line", kernel.cause.line},
                    {"message", kernel.cause.message}};
        });
        object["log"] = m_report.log;
        if (m_isForAll)
            object["builds"] = listOf(m_builds, deviceBuildJson);
    }

    std::string m_binaryFile, m_translationFile, m_program;
    bool m_isRaw = false, m_isForAll = false;

    std::vector<DeviceBuild> m_builds;
};

} // namespace

std::unique_ptr<Command> makeBuild()
{
    return std::make_unique<BuildCommand>();
}

} // namespace kiln::cli
