#include "core/building/builder.h"

#include "core/building/driver_macros.h"
#include "core/building/missing_defines.h"
#include "core/building/templates.h"
#include "core/building/translations.h"
#include "core/building/units.h"
#include "core/devices/repaired_build.h"
#include "core/formats/assembler_log.h"
#include "core/formats/build_log.h"
#include "core/model/text.h"
#include "core/sources/inputs.h"
#include "core/sources/links.h"
#include "core/sources/sources.h"

#include <future>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using Readings = std::vector<SourceReader::Answer>; ///< one for each unit

[[noreturn]] void refuseBinary(const Target& target, const std::string& program, std::string_view reason)
{
    throw Error(
        {Status::Invalid,
         fmt::format("The binary is damaged, or was made for another device than {}. Save it again from the source. {}",
                     target.device.name, reason),
         fmt::format("programs.{}.binary", program)});
}

std::vector<KernelInfo> kernelsRead(Readings& readings)
{
    std::vector<KernelInfo> kernels;
    for (SourceReader::Answer& answer : readings)
        std::ranges::move(answer.reading.kernels, std::back_inserter(kernels));
    return kernels;
}

std::uint64_t declarationsOf(const Readings& readings)
{
    std::uint64_t hash = 0;
    for (const SourceReader::Answer& answer : readings)
        hash = hash * 31 + answer.reading.declarations;
    return hash;
}

/// For a failed build, the result has at least one error.
std::vector<Diagnostic> diagnosticsOf(const BuiltProgram& built)
{
    const auto& logs = built.result.logs;
    std::vector<Diagnostic> diagnostics;
    for (std::size_t i = 0; i < logs.size(); ++i) {
        std::ranges::move(i < built.units.size() ? parseBuildLog(logs[i], built.units[i].source)
                                                 : parseBuildLog(logs[i], joinedSource(built.units)),
                          std::back_inserter(diagnostics));
    }
    if (!built.result.succeeded && std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) == 0)
        diagnostics.push_back({.message = std::string(trimmed(logs.back()).substr(0, 1000))});
    return diagnostics;
}

std::string_view likelyCompilerTrouble(const DeviceInfo& device, const BuildUnits& units)
{
    if (units.front().form != BuildUnit::Form::Source)
        return "The file may be damaged.";
    if (device.type == DeviceType::Simulator && units.size() > 1)
        return "It cannot link an extern variable, or a function that two programs define. In a header, write static "
               "inline.";
    return "A huge expression or a macro that keeps growing can do that.";
}

} // namespace

class Builder::Work : Request
{
public:
    Work(Builder& builder, const Request& request, Report& report)
        : Request(request)
        , m_builder(builder)
        , m_report(report)
    {
    }

    void perform()
    {
        const Workspace& workspace = *job.workspace;
        if (usesDriver)
            m_report.target = *target;
        // Every program is read before any is built, so that the files are known even if the first build fails.
        for (const ProgramSpec& spec : workspace.programs) {
            linkedPrograms(workspace, spec);
            at(job.isBare ? "" : joinPlace("programs", spec.name), [&] { gather(spec); });
        }
        if (m_untranslated)
            throw Error({Status::BuildError, "The build failed: " + describeError(*m_untranslated)});
        const std::set<std::string> unused = unusedByLibclang();
        for (const ProgramSpec& spec : workspace.programs) {
            if (unused.contains(spec.name)) {
                const BuildUnit& unit = m_units.at(spec.name);
                m_report.programs.push_back(isLibrary(workspace, spec) ? library(unit) : signaturesOf(unit));
                continue;
            }
            BuildUnits units;
            for (const ProgramSpec* linked : linkedPrograms(workspace, spec))
                units.push_back(m_units.at(linked->name));
            m_report.programs.push_back(isLibrary(workspace, spec) ? library(units.front())
                                        : usesDriver               ? build(units)
                                                                   : inspect(units));
        }
    }

private:
    void dependOn(const std::string& path)
    {
        if (!contains(m_report.files, path))
            m_report.files.push_back(path);
    }

    void keep(BuildUnit unit)
    {
        for (const SourceFile& file : unit.source.files) {
            if (!isTranslation(file.path))
                dependOn(file.path);
        }
        const std::string name = unit.name;
        m_units[name] = std::move(unit);
    }

    void gather(const ProgramSpec& spec)
    {
        for (const std::string& path : spec.isCompiled() ? std::vector{spec.spirv + spec.binary} : spec.sources)
            dependOn(job.files.resolve(path));
        BuildUnit unit = gatherUnit(spec, scope, job.files, target ? &target->device : nullptr, m_report.diagnostics);
        if (unit.form != BuildUnit::Form::Source)
            return keep(std::move(unit));
        m_builder.m_headers.apply(unit, job.files);
        if (!isCuda(unit.source)) {
            addDriverMacros(unit.source);
            return keep(std::move(unit));
        }
        if (job.isChecked)
            defineCheckedMacro(unit.source);
        const std::vector<Diagnostic> errors = translate(unit);
        keep(std::move(unit));
        m_report.hasSourceErrors = m_report.hasSourceErrors || !errors.empty();
        if (usesDriver && !errors.empty())
            m_untranslated = errors.front();
    }

    /// A failure is reported only after the build, whose own message is better if an option is at fault.
    void addDriverMacros(ProgramSource& source)
    {
        if (!target)
            return;
        const Outcome outcome = attempt([&] {
            source.driverMacros =
                driverMacrosFor(source, *target, usesDriver ? MacroWorker::Shared : MacroWorker::Spare, control);
        });
        if (outcome.status == Status::Stopped || (usesDriver && outcome.status == Status::Disconnected))
            throw Error(outcome);
        if (!outcome.ok())
            m_macroFailure = outcome.message;
    }

    /// Returns the errors. A kernel that is refused gives one only if it is wanted.
    std::vector<Diagnostic> translate(BuildUnit& unit)
    {
        ProgramSource& source = unit.source;
        const std::vector<std::string> launched = kernelsLaunchedFrom(job, unit.name);
        source.instances = instancesAmong(launched, scope);
        const Translation& translation =
            m_builder.m_reader.translate(unit.name, source, target ? target->device.dialect : Dialect(), control.stop);
        if (addHeaders(source, translation.headers, job.files)) // a macro named it, so libclang took it from the disk
            return translate(unit);
        std::vector<Diagnostic> diagnostics = translation.diagnostics;
        for (RefusedKernel kernel : translation.refused) {
            const bool isError =
                translation.kernels.empty() || contains(launched, kernel.name) || (wantsAllKernels && kernel.isMistake);
            if (isError && kernel.needsDoubles && usesDriver)
                refuseLacking({unit},
                              {{Feature::Double, "", kernel.cause.file, kernel.cause.line, kernel.cause.column}});
            m_report.refused.push_back(kernel);
            kernel.cause.severity = isError ? Severity::Error : Severity::Warning;
            if (!isError && !kernel.cause.message.starts_with("The template"))
                kernel.cause.message = fmt::format("{} is left out: {}", kernel.name, kernel.cause.message);
            if (!contains(diagnostics, kernel.cause))
                diagnostics.push_back(kernel.cause);
        }
        for (Diagnostic& diagnostic : diagnostics) {
            if (const SourceFile* file = source.file(diagnostic.file))
                locate(diagnostic, file->text);
        }
        placeInTemplates(diagnostics, job, scope);
        askForDefinesOnce(diagnostics);
        std::ranges::copy(diagnostics, std::back_inserter(m_report.diagnostics));
        m_translations[unit.name] = {.zeroed = translation.zeroed, .kernels = translation.kernels};
        std::erase_if(diagnostics, [](const Diagnostic& entry) { return entry.severity != Severity::Error; });
        m_report.translations.push_back(
            {source.sources.back(), diagnostics.empty() ? readableTranslation(translation.text) : ""});
        source = withTranslation(std::move(source), translation.text);
        if (!requestedStandard(source.options).empty()) // a smaller last block would have another blockDim
            source.options.emplace_back("-cl-uniform-work-group-size");
        // CUDA rounds these correctly, and OpenCL only on request.
        const Property* floats =
            target ? findNamed(target->device.properties.all(), "CL_DEVICE_SINGLE_FP_CONFIG") : nullptr;
        if (floats && contains(floats->items, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"))
            source.options.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
        return diagnostics;
    }

    /// Tells whether libclang or the driver showed that the units need other headers.
    bool correctHeaders(BuildUnits& units, const Readings& readings, const std::vector<std::string>& logs = {})
    {
        bool isAnyNew = false;
        for (std::size_t i = 0; i < units.size(); ++i) {
            // The logs come in the order of the units.
            if (!m_builder.m_headers.learn(units[i], readings[i].reading, i < logs.size() ? logs[i] : ""))
                continue;
            // The unit is gathered as the next build will gather it, so that it then counts as unchanged.
            gather(*findNamed(job.workspace->programs, units[i].name));
            isAnyNew = isAnyNew || units[i] != m_units.at(units[i].name);
            units[i] = m_units.at(units[i].name);
        }
        return isAnyNew;
    }

    Readings read(std::span<const BuildUnit> units, const std::stop_token& stop)
    {
        Readings readings(units.size());
        for (std::size_t i = 0; i < units.size(); ++i) {
            if (units[i].form == BuildUnit::Form::Source)
                readings[i] = m_builder.m_reader.read(units[i].name, units[i].source,
                                                      target ? target->device.dialect : Dialect(), stop);
            if (const auto translation = m_translations.find(units[i].name); translation != m_translations.end())
                addWhatCudaTells(readings[i].reading.kernels, translation->second);
        }
        return readings;
    }

    ProgramInfo library(const BuildUnit& unit)
    {
        return {unit.name, {}, std::move(read({&unit, 1}, control.stop).front().reading.types)};
    }

    ProgramInfo signaturesOf(const BuildUnit& unit)
    {
        Readings readings = read({&unit, 1}, control.stop);
        return {unit.name, kernelsRead(readings), std::move(readings.front().reading.types)};
    }

    std::set<std::string> unusedByLibclang()
    {
        if (!skipsUnused || m_units.size() == 1)
            return {};
        std::vector<ProgramInfo> programs;
        for (const auto& [name, unit] : m_units) {
            if (!isLibrary(*job.workspace, *findNamed(job.workspace->programs, name)))
                programs.push_back(signaturesOf(unit));
        }
        return unusedPrograms(*job.workspace, programs);
    }

    std::shared_ptr<const BuiltProgram> recall(const BuildUnits& units) const
    {
        return target && target->driver ? target->driver->recall(target->device.index, units.front().name, units)
                                        : nullptr;
    }

    ProgramInfo inspect(BuildUnits& units)
    {
        Readings readings = read(units, control.stop);
        while (correctHeaders(units, readings))
            readings = read(units, control.stop);
        for (const auto& [reading, failure] : readings)
            m_report.hasSourceErrors = m_report.hasSourceErrors || reading.hasErrors || !failure.empty();
        ProgramInfo program{units.front().name, kernelsRead(readings), std::move(readings.front().reading.types)};
        // Only a driver can list the kernels of compiled code.
        if (std::ranges::any_of(units, [](const BuildUnit& unit) { return unit.form != BuildUnit::Form::Source; })) {
            if (const auto built = recall(units))
                program.kernels = mergeKernels(built->result.kernels, program.kernels);
            else
                m_report.hasSourceErrors = true;
        }
        return program;
    }

    /// The driver and libclang work in parallel, if both have something to do.
    std::pair<std::shared_ptr<const BuiltProgram>, Readings> buildAndRead(const BuildUnits& units)
    {
        const BuildUnit& main = units.front();
        if (recall(units))
            return {buildOn(*target, main.name, units, control), read(units, control.stop)};
        control.announce(
            "Building "
            + (main.form == BuildUnit::Form::Source
                   ? fs::path(translationIn(main.source) ? main.source.files.front().path : main.source.sources.back())
                         .filename()
                         .string()
                   : main.name));
        std::stop_source stopReading;
        const std::stop_callback forward(control.stop, [&] { stopReading.request_stop(); });
        auto reading = std::async(std::launch::async, [&] { return read(units, stopReading.get_token()); });
        try {
            auto built = buildOn(*target, main.name, units, control);
            return {std::move(built), reading.get()};
        } catch (const Error& error) {
            if (error.outcome().status == Status::Crashed) {
                reading.wait();
                refuseLacking(units, m_builder.m_features.causesOfCrash(featureBuild(units)));
            }
            stopReading.request_stop();
            throw;
        } catch (...) {
            stopReading.request_stop();
            throw;
        }
    }

    FeatureCheck::Build featureBuild(const BuildUnits& units) const { return {job, units, *target, control}; }

    /// Only this error is shown, since the driver's own errors would point the user to the wrong cause.
    [[noreturn]] void refuseWith(Diagnostic error)
    {
        std::vector<Diagnostic> diagnostics{std::move(error)};
        placeInTemplates(diagnostics, job, scope);
        m_report.diagnostics.push_back(diagnostics.front());
        m_report.hasSourceErrors = true;
        refuse("{}", describeError(diagnostics.front()));
    }

    void refuseLacking(const BuildUnits& units, const std::vector<FeatureUse>& uses)
    {
        if (auto error = m_builder.m_features.explain(featureBuild(units), uses))
            refuseWith(std::move(*error));
    }

    /// Refuses a build that failed because the device lacks a feature, or else adds any advice to its diagnostics.
    void explainFailure(const BuiltProgram& built, std::vector<Diagnostic>& diagnostics)
    {
        const std::string& log = built.result.logs.back();
        const auto causes = m_builder.m_features.causesOfFailure(featureBuild(built.units), diagnostics, log);
        for (const BuildUnit& unit : built.units)
            m_builder.m_reader.forget(unit.name);
        refuseLacking(built.units, causes);
        if (auto error = m_builder.m_features.explainStandard(featureBuild(built.units), log))
            refuseWith(std::move(*error));
        if (auto note = adviceOnStandard(causes, built.units.front().source, target->device))
            diagnostics.push_back(std::move(*note));
    }

    /// Reports the driver's messages, and throws if the build failed.
    void judge(const BuiltProgram& built)
    {
        for (const std::string& log : built.result.logs)
            m_report.log += tidyBuildLog(log);
        std::vector<Diagnostic> diagnostics = diagnosticsOf(built);
        if (!built.result.succeeded)
            explainFailure(built, diagnostics);
        placeInTemplates(diagnostics, job, scope);
        askForDefinesOnce(diagnostics);
        const std::vector<Diagnostic> earlier = m_report.diagnostics; // a library is compiled once per linking program
        std::ranges::copy_if(diagnostics, std::back_inserter(m_report.diagnostics),
                             [&](const Diagnostic& entry) { return !contains(earlier, entry); });
        if (built.result.succeeded)
            return;
        m_report.hasSourceErrors = true;
        const std::string first =
            describeError(*std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity));
        if (built.units.front().form == BuildUnit::Form::Binary)
            refuseBinary(*target, built.name, "The driver says: " + first);
        throw Error({Status::BuildError, "The build failed: " + first});
    }

    ProgramInfo build(BuildUnits& units)
    {
        auto [built, readings] = buildAndRead(units);
        while (correctHeaders(units, readings, built->result.logs))
            std::tie(built, readings) = buildAndRead(units);
        for (std::size_t i = 0; built->result.succeeded && i < units.size(); ++i)
            units[i].repairs.list = readings[i].reading.repairs;
        if (built->result.succeeded && hasRepairs(units))
            built = buildOn(*target, built->name, units, control);
        judge(*built);
        if (m_macroFailure)
            refuse("{} did not tell which of its macros are defined, so Kiln cannot know the types of the kernels' "
                   "parameters. Put the macros that the source tests among the program's defines. The cause: {}",
                   target->device.name, trimmed(*m_macroFailure).substr(0, 500));
        const bool hadLibclangErrors = std::ranges::any_of(readings, [](const SourceReader::Answer& answer) {
            return answer.reading.hasErrors || !answer.failure.empty();
        });
        refuseLacking(units, m_builder.m_features.unsafeUses(featureBuild(units), hadLibclangErrors));
        m_report.built.push_back(built);
        for (const auto& [reading, failure] : readings) {
            if (!failure.empty())
                m_report.diagnostics.push_back(
                    {.severity = Severity::Warning,
                     .message =
                         fmt::format("libclang could not read the source ({}), so signatures come from the driver, "
                                     "which cannot explain typedefs.",
                                     failure)});
        }
        std::vector<KernelInfo> kernels = built->result.kernels;
        readAssemblerFigures(built->result.logs.back(), kernels);
        return {built->name, mergeKernels(std::move(kernels), kernelsRead(readings)),
                std::move(readings.front().reading.types), declarationsOf(readings)};
    }

    Builder& m_builder;
    Report& m_report;
    std::map<std::string, BuildUnit> m_units;
    std::map<std::string, Translation> m_translations; ///< by unit, without their texts
    std::optional<Diagnostic> m_untranslated; ///< why a CUDA program has no translation
    std::optional<std::string> m_macroFailure; ///< why a program lacks the driver's macros
};

void Builder::perform(const Request& request, Report& report)
{
    Work(*this, request, report).perform();
}

std::shared_ptr<const BuiltProgram> buildOn(const Target& target, const std::string& name, const BuildUnits& units,
                                            const Control& control)
{
    std::shared_ptr<const BuiltProgram> built;
    Outcome outcome = attempt([&] {
        built = target.driver->build(target.device.index, name, units, {control.stop, control.timeout});
    });
    if (outcome.ok())
        return built;
    const BuildUnit::Form form = units.front().form;
    const bool hasCrashed = outcome.status == Status::Crashed;
    if (form == BuildUnit::Form::Binary && (hasCrashed || outcome.status == Status::Invalid))
        refuseBinary(target, name,
                     hasCrashed ? fmt::format("The driver crashed on it ({}).", outcome.message) : outcome.message);
    if (hasCrashed || outcome.status == Status::Timeout) {
        // A new worker removes the copy of the sources that the killed one had staged.
        attempt([&] { target.driver->load(control.stop); });
        outcome.message =
            fmt::format("The compiler of {} {} on this {} ({}). {}", target.device.name,
                        hasCrashed ? "crashed" : "hung", form == BuildUnit::Form::Source ? "source" : "program",
                        outcome.message, likelyCompilerTrouble(target.device, units));
    }
    throw Error(std::move(outcome));
}

void rebuildOn(const Target& target, const Report& report, const Control& control)
{
    for (const auto& program : report.built)
        buildOn(target, program->name, program->units, control);
}

} // namespace kiln
