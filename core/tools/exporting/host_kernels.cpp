#include "core/formats/exporting/source_tree.h"
#include "core/model/cuda.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/tools/exporting/host_export.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Drivers split their options at spaces, and PoCL knows no quotes.
bool fitsInOption(const std::string& path)
{
    return std::ranges::all_of(
        path, [](unsigned char c) { return c < 128 && (std::isalnum(c) || contains(std::string_view("_-+./"), c)); });
}

/// Adds STEM.cl, which holds the defines and includes the sources from the folder STEM. Returns the -I options.
std::vector<std::string> addUnitSources(HostExport& host, const ProgramSource& source, const fs::path& stem)
{
    SourceTree tree;
    tree.add(source);
    const auto placeOf = [&](const fs::path& path) {
        return (path == tree.root() ? stem : stem / path.lexically_relative(tree.root())).string();
    };
    std::vector<std::string> options{"-I", "."}, lost;
    for (const std::string& folder : tree.folders()) {
        if (!fitsInOption(placeOf(folder))) {
            lost.push_back(folder);
            continue;
        }
        options.insert(options.end(), {"-I", placeOf(folder)});
        if (std::ranges::none_of(source.files, [&](const SourceFile& file) { return liesIn(file.path, folder); }))
            host.files.add(placeOf(folder) + "/.keep", ""); // an #include goes up from it
    }
    const std::vector<std::string> hidden = hiddenHeadersOf(source);
    for (const SourceFile& file : source.files)
        host.files.add(placeOf(file.path), withRelativeIncludes(file, source, hidden, lost), file.path);

    for (const std::string& header : hidden) {
        if (std::ranges::any_of(lost, [&](const std::string& folder) { return liesIn(header, folder); }))
            host.warnings.push_back(fmt::format("A macro names {}, and the program may not find it: a driver cannot "
                                                "search a folder with a space or an unusual character in its name.",
                                                placeOf(header)));
    }
    std::string text = withRelativeMacros(source.prelude, source, hidden);
    for (const std::string& path : source.sources)
        text += fmt::format("#include \"{}\"\n", placeOf(path));
    host.files.add(stem.string() + ".cl", text);
    return options;
}

/// The file of a program's compiled code, or else its last source.
fs::path mainFileOf(const HostExport& host, const BuildUnit& unit)
{
    const ProgramSpec& spec = *findNamed(host.workspace().programs, unit.name);
    return host.context.resolve(spec.isCompiled() ? spec.spirv + spec.binary : spec.sources.back());
}

std::vector<const BuiltProgram*> launchedPrograms(const HostExport& host)
{
    std::vector<const BuiltProgram*> launched;
    for (const auto& built : host.report.built) {
        const auto isItsOwn = [&](const LaunchPlan& launch) {
            return !launch.isDisabled() && launch.program == built->name;
        };
        if (std::ranges::any_of(host.run.plan.launches, isItsOwn))
            launched.push_back(built.get());
    }
    return launched;
}

/// Adds a unit's files, and returns the arguments that build it: a file and options.
std::string addUnit(HostExport& host, const BuildUnit& unit, const std::string& stem)
{
    const bool isSource = unit.form == BuildUnit::Form::Source;
    const std::string file = stem + (isSource ? ".cl" : unit.form == BuildUnit::Form::Spirv ? ".spv" : ".bin");
    std::vector<std::string> options;
    if (const SourceFile* translation = translationIn(unit.source))
        host.files.add(file, readableTranslation(translation->text), mainFileOf(host, unit));
    else if (isSource)
        options = addUnitSources(host, unit.source, stem);
    else
        host.files.add(file, unit.code, mainFileOf(host, unit));
    if (unit.form == BuildUnit::Form::Binary)
        host.warnings.push_back(fmt::format("The program {} is a device binary, so the export runs only on {}.",
                                            inQuotes(unit.name), host.report.target->device.name));
    std::ranges::copy(unit.source.options, std::back_inserter(options));
    return fmt::format("{}, {}", stringLiteral(file), stringLiteral(fmt::to_string(fmt::join(options, " "))));
}

} // namespace

std::vector<fs::path> programFilesOf(const HostExport& host)
{
    std::vector<fs::path> files;
    for (const BuiltProgram* built : launchedPrograms(host)) {
        for (const BuildUnit& unit : built->units) {
            files.push_back(mainFileOf(host, unit));
            for (const SourceFile& file : unit.source.files) {
                if (!isTranslation(file.path))
                    files.emplace_back(file.path);
            }
        }
    }
    return files;
}

void writeKernels(HostExport& host)
{
    Script& script = host.script;
    std::map<std::string, std::string> units; // a library may be linked several times
    const auto argumentsOf = [&](const BuildUnit& unit) {
        std::string& arguments = units[unit.name];
        if (arguments.empty()) {
            const std::string name = script.name(unit.name, "unit");
            arguments = addUnit(host, unit, "kernels/" + name.substr(0, name.rfind('_')));
        }
        return arguments;
    };
    const std::vector<LaunchPlan>& launches = host.run.plan.launches;
    host.kernels.resize(launches.size());
    for (const BuiltProgram* built : launchedPrograms(host)) {
        script.comment(findNamed(host.workspace().programs, built->name)->note);
        std::vector<std::string> objects;
        for (const BuildUnit& unit : built->units)
            objects.push_back(
                fmt::format("host.{}({})", built->units.size() > 1 ? "compile" : "build", argumentsOf(unit)));
        const std::string program = script.name(built->name, "program");
        script.declare("const cl::Program", program,
                       objects.size() > 1 ? fmt::format("host.link({})", script.list(objects)) : objects.front());

        std::map<std::string, std::string> kernels;
        for (std::size_t i = 0; i < launches.size(); ++i) {
            if (launches[i].isDisabled() || launches[i].program != built->name)
                continue;
            std::string& kernel = kernels[launches[i].kernel];
            if (kernel.empty()) {
                kernel = script.name(launches[i].kernel, "kernel");
                script.declare(
                    "Kernel&", kernel,
                    fmt::format("host.kernel({}, {})", program, stringLiteral(kernelIdentifier(launches[i].kernel))));
            }
            host.kernels[i] = kernel;
        }
    }
}

} // namespace kiln
