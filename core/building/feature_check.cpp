#include "core/building/feature_check.h"

#include "core/building/binary_variables.h"
#include "core/building/builder.h"
#include "core/formats/build_log.h"
#include "core/model/text.h"

namespace kiln {
namespace {

bool mentions(std::string_view log, std::string_view text)
{
    return log.find(text) != std::string_view::npos;
}

std::string standardOn(const DeviceInfo& device, const ProgramSource& program)
{
    const std::string requested = requestedStandard(program.options);
    return requested.empty() ? device.dialect.standard : requested;
}

/// The -cl-std option that the program needs on a device, or nothing if the program's own options are enough.
std::string standardOptionFor(const DeviceInfo& device, const ProgramSource& program, bool needsOpenclC2)
{
    const std::string standard = standardOn(device, program);
    const std::vector<std::string>& listed = device.dialect.standards;
    if (listed.empty() || standard.starts_with("CLC++")
        || (contains(listed, standard) && !(needsOpenclC2 && standard.starts_with("CL1"))))
        return {};
    return contains(listed, "CL3.0") ? "-cl-std=CL3.0" : contains(listed, "CL2.0") ? "-cl-std=CL2.0" : "";
}

bool isCxx(const ProgramSource& program)
{
    return requestedStandard(program.options).starts_with("CLC++")
        || std::ranges::any_of(program.sources, [](const std::string& path) { return path.ends_with(".clcpp"); });
}

/// Whether the job may launch one of these kernels. A job that names no launch may launch any.
bool launchesAny(const Job& job, const std::vector<std::string>& kernels)
{
    if (job.isBare && !job.kernel.empty())
        return contains(kernels, job.kernel);
    const std::vector<LaunchEntry> launches = launchesOf(*job.workspace);
    const bool isLaunched = std::ranges::any_of(
        launches, [&](const LaunchEntry& entry) { return contains(kernels, entry.launch->kernel); });
    // A bare file's launch is guessed again after the build, and may then be of another kernel.
    return isLaunched || ((launches.empty() || job.isBare) && !kernels.empty());
}

/// Handles a source that libclang cannot read. OpenCL C 1.2 has no program-scope variables, so the driver names them.
std::vector<FeatureUse> variablesByDriver(const FeatureCheck::Build& build, BuildUnit unit)
{
    std::erase_if(unit.source.options, [](const std::string& option) { return option.starts_with("-cl-std="); });
    unit.source.options.emplace_back("-cl-std=CL1.2");
    const auto built = buildOn(build.target, unit.name + " as OpenCL C 1.2", {unit}, build.control);
    std::vector<FeatureUse> uses;
    for (const Diagnostic& error : parseBuildLog(built->result.logs.front(), unit.source)) {
        if (mentions(error.message, "must reside in constant") || mentions(error.message, "cannot be declared static"))
            uses.push_back({Feature::ProgramScopeVariables, "", error.file, error.line, error.column});
    }
    return uses;
}

} // namespace

std::optional<FeatureUses> FeatureCheck::usesIn(const Build& build, const BuildUnit& unit)
{
    if (unit.form != BuildUnit::Form::Source)
        return FeatureUses();
    std::optional<FeatureUses> found =
        m_reader.findFeatures(unit.name, unit.source, build.target.device.dialect, build.control.stop);
    if (const SourceFile* translation = translationIn(unit.source); found && translation) {
        for (FeatureUse& use : found->uses) {
            traceToCuda(*translation, use.file, use.line);
            use.column = 0;
        }
    }
    return found;
}

std::vector<FeatureUse> FeatureCheck::causesOfFailure(const Build& build, const std::vector<Diagnostic>& errors,
                                                      std::string_view log)
{
    std::set<std::pair<std::string, int>> faultyLines;
    for (const Diagnostic& error : errors) {
        if (error.severity == Severity::Error && !error.file.empty() && !isUnresolvedSymbol(error))
            faultyLines.emplace(error.file, error.line);
    }
    // Oclgrind builds a program with a built-in that it lacks, and only fails later, when the kernel is created.
    const bool failedLate = faultyLines.empty() && mentions(log, "create the kernel");
    std::vector<FeatureUse> causes;
    for (const BuildUnit& unit : build.units) {
        const FeatureUses found = usesIn(build, unit).value_or(FeatureUses());
        if (isCxx(unit.source)
            && (faultyLines.empty() || !found.hasErrors || requestedStandard(unit.source.options).empty()))
            causes.push_back({Feature::Cxx});
        std::ranges::copy_if(found.uses, std::back_inserter(causes), [&](const FeatureUse& use) {
            // A stray brace or an unknown type makes any variable look like one at program scope.
            const bool isVariable = use.feature == Feature::ProgramScopeVariables;
            if (use.isExecuted || (isVariable && found.hasErrors))
                return false;
            const bool isCall = !use.name.empty() && !isVariable;
            return faultyLines.contains({use.file, use.line})
                || (isCall && faultyLines.empty() && (failedLate || mentions(log, use.name)));
        });
    }
    return causes;
}

std::vector<FeatureUse> FeatureCheck::causesOfCrash(const Build& build)
{
    std::vector<FeatureUse> causes;
    for (const BuildUnit& unit : build.units) {
        if (isCxx(unit.source))
            causes.push_back({Feature::Cxx});
        std::ranges::copy(usesIn(build, unit).value_or(FeatureUses()).uses, std::back_inserter(causes));
    }
    return causes;
}

std::vector<FeatureUse> FeatureCheck::unsafeUses(const Build& build, bool hadLibclangErrors)
{
    const Dialect& dialect = build.target.device.dialect;
    const auto isUnsafe = [&](Feature feature) {
        return contains(dialect.unsafeFeatures, infoOf(feature).name) && !hasFeature(dialect, feature);
    };
    bool hasUnsafeFeature = false;
    for (std::size_t i = 0; i < allFeatures().size(); ++i)
        hasUnsafeFeature = hasUnsafeFeature || isUnsafe(static_cast<Feature>(i));

    std::vector<FeatureUse> unsafe;
    for (const BuildUnit& unit : build.units) {
        if (unit.form == BuildUnit::Form::Binary && isUnsafe(Feature::ProgramScopeVariables)) {
            const std::size_t hash = std::hash<std::string>()(unit.code);
            if (!m_hasVariables.contains(hash)) {
                const bool hasAny = !writtenVariablesOf(unit.code, build.control.stop).empty();
                m_hasVariables[hash] = hasAny;
            }
            if (m_hasVariables[hash])
                unsafe.push_back({Feature::ProgramScopeVariables});
        }
        // In the device's own version of OpenCL C, libclang has already reported any unsupported feature as an error.
        const std::string standard = requestedStandard(unit.source.options);
        const bool isNewer = !standard.empty() && !standard.starts_with("CL1");
        if (!hasUnsafeFeature || (!isNewer && !hadLibclangErrors))
            continue;
        const std::optional<FeatureUses> found = usesIn(build, unit);
        if (!found && isNewer && isUnsafe(Feature::ProgramScopeVariables))
            std::ranges::copy(variablesByDriver(build, unit), std::back_inserter(unsafe));
        std::ranges::copy_if(found.value_or(FeatureUses()).uses, std::back_inserter(unsafe),
                             [&](const FeatureUse& use) {
                                 // Calls are followed only within a unit.
                                 return use.isExecuted && isUnsafe(use.feature)
                                     && (build.units.size() > 1 || launchesAny(build.job, use.kernels));
                             });
    }
    return unsafe;
}

std::string FeatureCheck::suggestDevice(const Build& build, const std::function<bool(const DeviceInfo&)>& suits,
                                        bool needsOpenclC2)
{
    // The command line loads only the driver that it runs on, so the others are loaded here, once.
    const std::pair wanted{build.target.driver->host(), build.target.driver->setup()};
    if (m_surveyed != wanted) {
        build.control.announce("Looking for another device");
        m_devices.clear();
        const std::stop_token& stop = build.control.stop;
        for (const Host& host : wanted.first.isRemote() ? std::vector{wanted.first, Host()} : std::vector{Host()}) {
            attempt([&] {
                for (const Target& other : targetsOf(loadDrivers(host, surveyHost(host, stop), wanted.second, stop)))
                    m_devices.push_back(other.device);
            });
        }
        m_surveyed.reset();
        if (stop.stop_requested())
            throw Error({Status::Stopped, "Stopped."});
        m_surveyed = wanted;
    }
    // A device that accepts the program's options unchanged is preferred.
    const auto optionFor = [&](const DeviceInfo& device) {
        return standardOptionFor(device, build.units.front().source, needsOpenclC2);
    };
    const DeviceInfo* best = nullptr;
    for (const DeviceInfo& device : m_devices) {
        if (suits(device) && (!best || (!optionFor(*best).empty() && optionFor(device).empty())))
            best = &device;
    }
    if (!best)
        return "No device here has that. Change the program, or add a driver or a host that does.";
    const std::string option = optionFor(*best);
    return fmt::format("Choose {} ({}), which has that{}.", best->id, best->name,
                       option.empty() ? "" : ", and build with " + option);
}

std::optional<Diagnostic> FeatureCheck::explain(const Build& build, std::vector<FeatureUse> uses)
{
    const DeviceInfo& device = build.target.device;
    std::erase_if(uses, [&](const FeatureUse& use) { return hasFeature(device.dialect, use.feature); });
    if (uses.empty())
        return {};
    std::vector<Feature> lacking;
    std::vector<std::string> labels;
    for (const FeatureUse& use : uses) {
        if (contains(lacking, use.feature))
            continue;
        lacking.push_back(use.feature);
        labels.push_back(fmt::format("{} ({})", infoOf(use.feature).label, infoOf(use.feature).name));
    }
    const auto hasAll = [&](const DeviceInfo& other) {
        return std::ranges::all_of(lacking, [&](Feature feature) { return hasFeature(other.dialect, feature); });
    };
    const bool needsOpenclC2 =
        std::ranges::any_of(lacking, [](Feature feature) { return infoOf(feature).needsOpenclC2; });
    const FeatureUse& first = uses.front();
    // In OpenCL C 1.2, these two errors more often mean a forgotten qualifier than a wish to use the feature.
    const std::string_view remedy = first.feature == Feature::ProgramScopeVariables
                                      ? " On this device, make the variable constant, or pass a buffer."
                                  : first.feature == Feature::GenericAddressSpace
                                      ? " On this device, declare the pointer global or local."
                                      : "";
    Diagnostic error{Severity::Error, first.file, first.line, first.column,
                     fmt::format("The program uses {}, which {} ({}) lacks. {}{}", fmt::join(labels, " and "),
                                 device.id, device.name, suggestDevice(build, hasAll, needsOpenclC2), remedy)};
    for (const BuildUnit& unit : build.units) {
        if (const SourceFile* file = unit.source.file(error.file)) {
            locate(error, file->text);
            break;
        }
    }
    return error;
}

std::optional<Diagnostic> FeatureCheck::explainStandard(const Build& build, std::string_view log)
{
    const DeviceInfo& device = build.target.device;
    for (const BuildUnit& unit : build.units) {
        const std::string standard = requestedStandard(unit.source.options);
        const auto lists = [&](const DeviceInfo& other) { return contains(other.dialect.standards, standard); };
        if (!contains(std::array{"CL2.0", "CL3.0", "CL3.1"}, standard) || lists(device) || !mentions(log, "-cl-std"))
            continue;
        const std::string option = standardOptionFor(device, unit.source, false);
        return Diagnostic{
            .message = fmt::format("The program asks for OpenCL C {}, which {} ({}) lacks. {}{}", standard.substr(2),
                                   device.id, device.name, suggestDevice(build, lists, false),
                                   option.empty() ? "" : fmt::format(" On this device, try {}.", option))};
    }
    return {};
}

std::optional<Diagnostic> adviceOnStandard(const std::vector<FeatureUse>& uses, const ProgramSource& program,
                                           const DeviceInfo& device)
{
    const auto use =
        std::ranges::find_if(uses, [](const FeatureUse& entry) { return infoOf(entry.feature).needsOpenclC2; });
    const std::string option = standardOptionFor(device, program, true);
    if (use == uses.end() || option.empty())
        return {};
    return Diagnostic{.severity = Severity::Note,
                      .message = fmt::format("To use {} on this device, add {} to the program's options.",
                                             infoOf(use->feature).label, option)};
}

} // namespace kiln
