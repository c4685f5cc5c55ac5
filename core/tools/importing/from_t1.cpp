#include "core/formats/importing/t1_file.h"
#include "core/model/limits.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/tools/importing/byte_values.h"
#include "core/tools/importing/importers.h"
#include "core/tools/tuning/space_spec.h"

#include <utility>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t cudaConstantBytes = 65536;

/// Returns the defaults if they meet the conditions, else a variant that differs in one value, else a nearby one.
Choice startingChoice(const Space& space, const T1Problem& problem)
{
    Choice wished;
    for (const TuneAxis& axis : space.axes()) {
        const auto found = std::ranges::find(axis.values, problem.params[wished.size()].preferred);
        wished.push_back(found == axis.values.end() ? 0 : static_cast<std::uint32_t>(found - axis.values.begin()));
    }
    if (space.admits(wished))
        return wished;
    for (std::size_t axis = 0; axis < wished.size(); ++axis) {
        Choice near = wished;
        for (near[axis] = 0; near[axis] < space.axes()[axis].values.size(); ++near[axis]) {
            if (space.admits(near))
                return near;
        }
    }
    Rng rng(0);
    std::optional<Choice> any = space.draw(rng);
    if (!any)
        at("ConfigurationSpace.Conditions", [] { refuse("Kiln finds no variant that meets them all."); });
    for (Choice before; std::exchange(before, *any) != *any;) { // ends, since each change is towards a default
        for (std::size_t axis = 0; axis < wished.size(); ++axis) {
            if (const auto drawn = std::exchange((*any)[axis], wished[axis]); !space.admits(*any))
                (*any)[axis] = drawn;
        }
    }
    return *any;
}

void setT1Space(const T1Problem& problem, Draft& draft)
{
    Workspace& workspace = draft.workspace;
    if (!problem.params.empty()) {
        TuneSpec& tune = workspace.tune.emplace();
        tune.where = problem.where;
        for (const T1Param& param : problem.params) {
            workspace.params.push_back({param.name, param.values.front(), param.isText});
            Value::List values;
            for (const std::string& value : param.values)
                values.push_back({value});
            tune.space.push_back({param.name, Value{std::move(values)}});
        }
        const Space space = spaceOf(workspace);
        const std::vector<std::string> start = space.valuesAt(startingChoice(space, problem));
        for (std::size_t i = 0; i < start.size(); ++i) {
            const T1Param& param = problem.params[i];
            workspace.params[i].value = start[i];
            if (!param.preferred.empty() && param.preferred != start[i])
                draft.warn(fmt::format("{} starts as {}, not {}: the Defaults are no variant of the space.", param.name,
                                       start[i], param.preferred));
        }
    }
    std::ranges::copy(problem.derived, std::back_inserter(workspace.params));
}

/// Kiln builds with an OpenCL driver, which would refuse nvcc's options.
std::vector<std::string> t1Options(const T1Problem& problem, Draft& draft)
{
    std::vector<std::string> kept;
    bool isValue = false;
    for (const std::string& word : optionWords(problem.options)) {
        if (isValue || word.starts_with("-D") || word.starts_with("-I")
            || (!problem.isCuda && !word.starts_with("-std=")))
            kept.push_back(word);
        else if (word == "-use_fast_math" || word == "--use_fast_math")
            kept.insert(kept.end(), {"-cl-mad-enable", "-cl-denorms-are-zero"}); // it keeps infinities and NaNs
        else
            draft.warn(fmt::format("The compiler option {} was left out.", inQuotes(word)));
        isValue = word == "-D" || word == "-I";
    }
    return kept;
}

class T1Arguments
{
public:
    T1Arguments(const T1Problem& problem, fs::path folder, Draft& draft)
        : m_problem(problem)
        , m_folder(std::move(folder))
        , m_draft(draft)
    {
    }

    /// After the listed arguments, a kernel has a parameter for each __constant__ array and for dynamic shared memory.
    Value::List bind(const KernelInfo& kernel)
    {
        Value::List values = listed(&kernel);
        const std::size_t count = values.size();
        for (std::size_t i = count; i < kernel.parameters.size(); ++i) {
            const Parameter& parameter = kernel.parameters[i];
            const T1Argument* constant = findNamed(m_problem.arguments, parameter.name);
            if (parameter.isLocal() && (m_problem.sharedBytes > 0 || m_problem.isCuda))
                values.push_back(
                    localArgument(parameter, std::max<std::uint64_t>({m_problem.sharedBytes, parameter.type.size, 1})));
            else if (parameter.isBuffer() && constant && constant->isConstant)
                values.push_back({m_buffers.at(parameter.name)});
            else if (parameter.space == AddressSpace::Constant && m_problem.isCuda)
                values.push_back(unsetConstant(parameter));
            else
                refuse("There is no argument for {}: {} takes {}, and the list has {}.", parameter.name, kernel.name,
                       kernel.parameters.size(), count);
        }
        return values;
    }

    Value::List bindBlindly(bool hasConstants)
    {
        Value::List values = listed(nullptr);
        for (const T1Argument& argument : m_problem.arguments) {
            if (argument.isConstant && hasConstants && m_buffers.contains(argument.name))
                values.push_back({m_buffers.at(argument.name)});
        }
        if (m_problem.sharedBytes > 0)
            values.push_back(localArgument({}, m_problem.sharedBytes));
        return values;
    }

    void addCheck(CheckSpec check)
    {
        const Type& type = findNamed(m_problem.arguments, check.buffer)->type;
        check.buffer = m_buffers.at(check.buffer);
        const std::string name = fmt::format("{}.expected{}.bin", check.buffer, m_draft.workspace.checks.size());
        copyData(check.expect, name, type, findNamed(m_draft.workspace.buffers, check.buffer)->shape.front());
        m_draft.workspace.checks.push_back(std::move(check));
    }

private:
    Value::List listed(const KernelInfo* kernel)
    {
        Value::List values;
        for (std::size_t i = 0; i < m_problem.arguments.size(); ++i) {
            const T1Argument& argument = m_problem.arguments[i];
            at(indexPlace(i), [&] {
                if (argument.kind == T1Argument::Kind::Symbol) {
                    buffer(argument, argument.name);
                    return;
                }
                if (kernel && values.size() == kernel->parameters.size())
                    refuse("{} takes only {}.", kernel->name, plural(values.size(), "argument"));
                values.push_back(value(argument, kernel ? &kernel->parameters[values.size()] : nullptr));
            });
        }
        return values;
    }

    Value value(const T1Argument& argument, const Parameter* parameter)
    {
        using Kind = T1Argument::Kind;
        const bool fits = !parameter
                       || (argument.kind == Kind::Scalar  ? parameter->kind == Parameter::Kind::Value
                           : argument.kind == Kind::Local ? parameter->isLocal()
                                                          : parameter->isBuffer());
        if (!fits)
            refuse("Its MemoryType does not suit the parameter in its place, {} {}.", declaredType(*parameter),
                   parameter->name);
        if (argument.kind == Kind::Vector)
            return buffer(argument, argument.name.empty() && parameter ? parameter->name : argument.name);
        if (argument.kind == Kind::Local)
            return objectValue({{"local_bytes", fmt::format("{} * ({})", argument.type.size, argument.size)}});
        if (parameter && !sameLayout(parameter->type, argument.type))
            m_draft.warn(fmt::format("{} is a {}, and its argument a {}. Kiln passes the number, not its bits.",
                                     parameter->name, parameter->spelling, argument.type.name));
        return std::get<Init::Fill>(argument.init.form).value;
    }

    Value buffer(const T1Argument& argument, const std::string& wish)
    {
        BufferSpec& spec = m_draft.addBuffer(wish);
        spec.type = argument.type.name;
        spec.init = argument.init;
        spec.shape = {copyData(spec.init, spec.name + ".bin", argument.type, argument.size)};
        m_buffers[argument.name] = spec.name;
        return {spec.name};
    }

    Value unsetConstant(const Parameter& parameter)
    {
        m_draft.warn(fmt::format("No argument fills the __constant__ array {}, so it holds zeros.", parameter.name));
        const Type type = m_draft.elementFor(parameter, cudaConstantBytes);
        BufferSpec& spec = m_draft.addBuffer(parameter.name);
        spec.type = type.name;
        spec.shape = formulasOf({cudaConstantBytes / type.size});
        return {spec.name};
    }

    /// Copies the file that `init` may name, and gives the count of elements, which the file tells if `size` is empty.
    Formula copyData(Init& init, const std::string& name, const Type& type, const Formula& size)
    {
        auto* file = std::get_if<Init::File>(&init.form);
        if (!file)
            return size;
        return at("DataSource", [&] {
            const fs::path path = findImported(file->path, {m_folder});
            const std::uint64_t bytes = readableSize(path);
            const std::uint64_t count = size.empty() ? std::max<std::uint64_t>(bytes / type.size, 1)
                                                     : evaluate(size, resolveParams(m_draft.workspace.params)).toSize();
            if (Int128{count} * type.size != bytes)
                refuse("{} has {}, which are not {} of {}.", file->path, plural(bytes, "byte"),
                       plural(count, "element"), type.name);
            file->path = m_draft.copyFile(name, path);
            return size.empty() ? std::to_string(count) : size;
        });
    }

    const T1Problem& m_problem;
    fs::path m_folder;
    Draft& m_draft;
    std::map<std::string, std::string> m_buffers; ///< by the arguments' names
};

} // namespace

void importT1(const fs::path& file, Draft& draft)
{
    const T1Problem problem = parseT1(readText(file, limits::sourceBytes).text);
    for (const std::string& warning : problem.warnings)
        draft.warn(warning);
    setT1Space(problem, draft);
    draft.launch().kernel = problem.kernel;
    draft.launch().global = problem.global;
    draft.launch().local = problem.local;
    draft.program().defines = problem.defines;

    const fs::path folder = folderOf(file);
    draft.setOptions(t1Options(problem, draft), folder);
    at("KernelSpecification", [&] {
        // Kernel Tuner looks in all three.
        fs::path path = at("KernelFile", [&] {
            return findImported(problem.file, {folder, folder.parent_path(), fs::current_path()});
        });
        const std::string source = readText(path, limits::sourceBytes).text;
        draft.noteTaken(path);
        if ((extensionOf(path) == ".cu") != problem.isCuda) // Kiln tells the language by the name
            path += problem.isCuda ? ".cu" : ".cl";
        const std::optional<KernelInfo> kernel = draft.setSource(path, source);
        if (!kernel && !draft.hasSourceErrors())
            at("KernelName", [&] { refuse("{}", draft.signatureFailure()); });
        if (!kernel)
            draft.warn(draft.signatureFailure() + " So the arguments go by position.");

        T1Arguments arguments(problem, folder, draft);
        at("Arguments", [&] {
            const bool hasConstants = problem.isCuda && source.find("__constant__") != std::string::npos;
            draft.setArguments(kernel, kernel ? arguments.bind(*kernel) : arguments.bindBlindly(hasConstants));
        });
        for (std::size_t i = 0; i < problem.references.size(); ++i)
            at("ReferenceArguments" + indexPlace(i), [&] { arguments.addCheck(problem.references[i]); });
    });
}

} // namespace kiln
