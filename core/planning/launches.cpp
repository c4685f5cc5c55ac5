#include "core/planning/launches.h"

#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/planning/elements.h"
#include "core/planning/memory_kinds.h"

namespace kiln {
namespace {

/// Whether a pointer of another type than its buffer is a mistake, and not a view of the same bytes. Kernels do read
/// floats as integers, or bytes as words. None reads one float type as another, and nobody chose a type that came from
/// a file.
bool misreads(const Type& pointee, const Type& held, const BufferSpec& spec)
{
    if (pointee.isAggregate() || held.isAggregate() || held.isOpaque())
        return false;
    const Scalar wanted = pointee.components.front().scalar;
    const Scalar given = held.components.front().scalar;
    if (isFloating(wanted) && isFloating(given))
        return wanted != given;
    const bool isFilesType = spec.type.empty() && std::holds_alternative<Init::File>(spec.init.form);
    const bool areBytes = scalarSize(wanted) == 1 || (scalarSize(given) == 1 && !isFloating(wanted));
    const bool isAlike = isFloating(wanted) == isFloating(given) && scalarSize(wanted) == scalarSize(given);
    return isFilesType && !areBytes && !isAlike;
}

using ArgumentForm = decltype(ArgumentPlan::form);

std::vector<Expression> launchSizes(const std::vector<Formula>& formulas, std::size_t dimensions, const Scope& scope)
{
    if (!formulas.empty() && formulas.size() != dimensions)
        refuse("This has {} and the global size has {}.", plural(formulas.size(), "dimension"), dimensions);
    std::vector<Expression> sizes;
    sizes.reserve(formulas.size());
    for (const Formula& formula : formulas)
        sizes.push_back(Expression::parse(formula, scope));
    return sizes;
}

void checkArgumentNames(const LaunchSpec& launch, const KernelInfo& kernel)
{
    std::vector<std::string> all;
    std::vector<std::string> missing;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        all.push_back(parameterName(kernel, i));
        if (!argumentFor(launch, kernel, i))
            missing.push_back(all.back());
    }
    if (const auto* list = launch.args.list()) {
        if (list->size() != all.size())
            refuse("{} takes {} ({}), not {}.", kernel.name, plural(all.size(), "argument"), fmt::join(all, ", "),
                   list->size());
        return;
    }
    const bool isNameless = !all.empty() && kernel.parameters.front().name.empty();
    for (const Field& field : *launch.args.fields()) {
        if (isNameless && !contains(all, field.name) && field.name != "note")
            refuse("The driver does not tell the names of {}'s parameters. Give its {} as a list, by position.",
                   kernel.name, plural(all.size(), "argument"));
        if (!contains(all, field.name) && field.name != "note")
            refuse("{} has no parameter {}. {}", kernel.name, inQuotes(field.name),
                   all.empty() ? "It takes none." : suggestion(field.name, missing.empty() ? all : missing));
    }
    if (!missing.empty())
        refuse("{} also needs a value for {}.", kernel.name, fmt::join(missing, ", "));
}

/// Whether a value is an object of just these keys, and perhaps a note.
bool hasKeys(const Value& value, std::initializer_list<std::string_view> keys)
{
    return std::ranges::all_of(keys, [&](std::string_view key) { return value.field(key) != nullptr; })
        && value.fields()->size() == keys.size() + (value.field("note") ? 1 : 0);
}

bool isSampler(const Value& value)
{
    return value.field("normalized") || value.field("address") || value.field("filter");
}

class Binder
{
public:
    Binder(const Parameter& parameter, std::string place, const Scope& scope, const PlanContext& context,
           PreparedRun& run)
        : m_parameter(parameter)
        , m_place(std::move(place))
        , m_scope(scope)
        , m_context(context)
        , m_run(run)
    {
    }

    ArgumentForm bind(const Value& value) const
    {
        if (m_parameter.kind == Parameter::Kind::Image)
            return image(value);
        if (m_parameter.kind == Parameter::Kind::Sampler)
            return planSampler(value, m_scope, m_context.device);
        if (m_parameter.kind == Parameter::Kind::Unknown)
            return unknown(value);
        if (m_parameter.isLocal())
            return local(value);
        return m_parameter.isBuffer() ? buffer(value) : data(value);
    }

private:
    std::string declared() const { return declaredType(m_parameter); }

    ArgumentForm unknown(const Value& value) const
    {
        if (value.field("local_bytes"))
            return local(value);
        if (value.field("type") || value.field("raw_bytes"))
            return data(value);
        if (isSampler(value))
            return planSampler(value, m_scope, m_context.device);
        if (value.isNull() || (value.word() && findNamed(m_context.workspace.buffers, *value.word())))
            return buffer(value);
        refuse(
            R"(Kiln cannot tell this parameter's type. Give a buffer, {{"type": "int", "value": 3}} or {{"local_bytes": 64}}.)");
    }

    ArgumentForm local(const Value& value) const
    {
        const bool inBytes = hasKeys(value, {"local_bytes"});
        const Value* count = inBytes                   ? value.field("local_bytes")
                           : hasKeys(value, {"local"}) ? value.field("local")
                                                       : nullptr;
        if (!count || !count->word())
            refuse(R"(The parameter is {}; give its size in elements, as {{"local": 64}}.)", declared());
        if (!inBytes && m_parameter.type.size == 0)
            refuse(R"(Kiln cannot tell the size of {}; give it as {{"local_bytes": 256}}.)", m_parameter.type.name);
        return ArgumentPlan::Local{Expression::parse(*count->word(), m_scope), inBytes ? 1 : m_parameter.type.size};
    }

    ArgumentForm image(const Value& value) const
    {
        if (value.isNull())
            return ArgumentPlan::Null{blankImageFor(m_parameter, m_context.device)};
        if (!value.word())
            refuse("The parameter is an {}; give an image's name, or null.", declared());
        const std::uint32_t index = bufferIndex(m_context.workspace, *value.word());
        BufferPlan& given = m_run.plan.buffers[index];
        bindImage(given, m_parameter, m_context.device);
        given.isOutput = given.isOutput || !m_parameter.readOnly;
        given.isRead = given.isRead || !m_parameter.isOnlyAssigned;
        checkPixels(given.layout, m_parameter);
        return ArgumentPlan::Buffer{index, !m_parameter.readOnly && !m_parameter.isOnlyRead,
                                    !m_parameter.isOnlyAssigned};
    }

    ArgumentForm buffer(const Value& value) const
    {
        if (value.isNull())
            return ArgumentPlan::Null{};
        if (!value.word())
            refuse("The parameter is {}; give a buffer's name, or null.", declared());
        const std::uint32_t index = bufferIndex(m_context.workspace, *value.word());
        BufferPlan& given = m_run.plan.buffers[index];
        given.isOutput = given.isOutput || !m_parameter.readOnly;
        given.isRead = given.isRead || !m_parameter.isOnlyAssigned;
        if (given.layout.image && m_parameter.kind == Parameter::Kind::Pointer)
            refuse(R"({} is an image, and the parameter is {}. Give it a "type" in place of its "image".)",
                   inQuotes(given.layout.name), declared());
        if (!m_parameter.type.isOpaque() && !sameLayout(m_parameter.type, given.layout.type)) {
            const std::string mismatch =
                fmt::format("The buffer {} holds {}, and the parameter points to {}.", inQuotes(given.layout.name),
                            given.layout.type.name, m_parameter.type.name);
            if (misreads(m_parameter.type, given.layout.type, m_context.workspace.buffers[index]))
                refuse(R"({} The kernel would misread its bytes. Give the buffer "type": "{}".)", mismatch,
                       m_parameter.type.name);
            m_run.warn(m_place, mismatch);
        }
        const DeviceInfo* device = m_context.device;
        if (device && m_parameter.space == AddressSpace::Constant
            && given.layout.bytes() > device->limits.constantBytes)
            refuse(
                "The buffer {} has {}, and a __constant argument on {} takes at most {}. Make the parameter __global.",
                inQuotes(given.layout.name), formatBytes(given.layout.bytes()), device->name,
                formatBytes(device->limits.constantBytes));
        return ArgumentPlan::Buffer{index, !m_parameter.readOnly && !m_parameter.isOnlyRead,
                                    !m_parameter.isOnlyAssigned};
    }

    ArgumentForm raw(const Value& value) const
    {
        const std::size_t size = value.list() ? value.list()->size() : 0, wanted = m_parameter.type.size;
        if (size == 0 || (wanted != 0 && size != wanted))
            refuse(R"("raw_bytes" takes a list of the parameter's {}.)",
                   wanted == 0 ? "bytes" : plural(wanted, "byte"));
        const Type bytes =
            aggregateType(Type::Kind::Array, "uchar[]", size, {Member{"", 0, vectorType(Scalar::UChar)}});
        return ArgumentPlan::Data{size, planElement(value, bytes, m_scope)};
    }

    ArgumentForm data(const Value& value) const
    {
        const Type& wanted = m_parameter.type;
        if (hasKeys(value, {"raw_bytes"}) && !findNamed(wanted.members, "raw_bytes"))
            return raw(*value.field("raw_bytes"));
        if (hasKeys(value, {"type", "value"}) && value.field("type")->word() && !findNamed(wanted.members, "type")) {
            const Type type = resolveType(substitute(*value.field("type")->word(), m_scope), m_context.programs);
            if (wanted.size != 0 && (type.size != wanted.size || (!wanted.isOpaque() && !sameLayout(type, wanted))))
                refuse("The value is a {} of {}, and the parameter is a {} of {}.", type.name,
                       plural(type.size, "byte"), wanted.name, plural(wanted.size, "byte"));
            return ArgumentPlan::Data{type.size, planElement(*value.field("value"), type, m_scope)};
        }
        if (wanted.size != 0)
            requireTransparent(wanted);
        if (wanted.isOpaque() && isSampler(value)) // to a driver, a typedef of sampler_t is just a value
            return planSampler(value, m_scope, m_context.device);
        if (wanted.isOpaque())
            refuse(R"(Kiln cannot tell what {} is; give the type too, as {{"type": "float", "value": 1}}.)",
                   declared());
        const std::string* word = value.word();
        if (word && findNamed(m_context.workspace.buffers, *word) && !m_scope.numbers.contains(*word)
            && !contains(m_scope.variables, *word))
            refuse("{} is a buffer, and the parameter takes a value of type {}.", inQuotes(*word), declared());
        return ArgumentPlan::Data{wanted.size, planElement(value, wanted, m_scope)};
    }

    const Parameter& m_parameter;
    std::string m_place;
    const Scope& m_scope;
    const PlanContext& m_context;
    PreparedRun& m_run;
};

} // namespace

FoundKernel findKernel(const LaunchSpec& launch, const std::vector<ProgramInfo>& programs)
{
    if (!launch.program.empty() && !findNamed(programs, launch.program))
        at("program", [&] {
            refuse("There is no program {}. {}", inQuotes(launch.program),
                   suggestion(launch.program, namesOf(programs)));
        });
    return at("launch", [&] {
        FoundKernel found;
        std::vector<std::string> known;
        for (const ProgramInfo& program : programs) {
            if (!launch.program.empty() && program.name != launch.program)
                continue;
            const KernelInfo* kernel = findNamed(program.kernels, launch.kernel);
            if (kernel && found.kernel)
                refuse("The programs {} and {} both have a kernel {}; choose one with \"program\".",
                       inQuotes(found.program->name), inQuotes(program.name), launch.kernel);
            if (kernel)
                found = {&program, kernel};
        }
        if (found.kernel)
            return found;
        for (const ProgramInfo& program : programs) {
            if (launch.program.empty() || program.name == launch.program)
                std::ranges::move(namesOf(program.kernels), std::back_inserter(known));
        }
        refuse("There is no kernel {}. {}", inQuotes(launch.kernel), suggestion(launch.kernel, known));
    });
}

std::string parameterName(const KernelInfo& kernel, std::size_t position)
{
    const std::string& name = kernel.parameters[position].name;
    return name.empty() ? fmt::format("arg{}", position) : name;
}

const Value* argumentFor(const LaunchSpec& launch, const KernelInfo& kernel, std::size_t position)
{
    if (const auto* list = launch.args.list())
        return position < list->size() ? &(*list)[position] : nullptr;
    return launch.args.field(parameterName(kernel, position));
}

LaunchPlan planLaunch(const LaunchEntry& entry, const FoundKernel& found, const PlanContext& context, PreparedRun& run)
{
    const LaunchSpec& spec = *entry.launch;
    const KernelInfo& kernel = *found.kernel;
    const Scope scope = context.scope.with(entry.counters);
    const std::size_t dimensions = spec.global.size();

    LaunchPlan launch{entry.path, found.program->name, kernel.name};
    at("global", [&] {
        if (dimensions < 1 || dimensions > 3)
            refuse("A launch has 1 to 3 dimensions, not {}.", dimensions);
        launch.global = launchSizes(spec.global, dimensions, scope);
    });
    launch.local = at("local", [&] { return launchSizes(spec.local, dimensions, scope); });
    launch.offset = at("offset", [&] { return launchSizes(spec.offset, dimensions, scope); });
    for (std::size_t d = 0; spec.local.empty() && d < std::min(dimensions, kernel.requiredGroup.size()); ++d)
        launch.local.push_back(Expression::constant(kernel.requiredGroup[d]));
    if (!spec.bytes.empty())
        launch.bytes = at("bytes", [&] { return Expression::parse(spec.bytes, scope); });
    if (!spec.flops.empty())
        launch.flops = at("flops", [&] { return Expression::parse(spec.flops, scope); });

    at("args", [&] {
        checkArgumentNames(spec, kernel);
        for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
            const std::string name = parameterName(kernel, i);
            const Binder binder(kernel.parameters[i], joinPlace(entry.path, "args." + name), scope, context, run);
            launch.arguments.push_back({name, at(name, [&] { return binder.bind(*argumentFor(spec, kernel, i)); })});
        }
    });
    return launch;
}

} // namespace kiln
