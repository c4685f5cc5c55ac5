#include "core/translator/program_writer.h"

#include "core/model/text.h"
#include "core/translator/function_writer.h"

namespace kiln::cuda {
namespace {

constexpr std::size_t mostFunctions = 20000, deepestCall = 200;

std::string plainName(const FunctionDecl* function)
{
    static constexpr std::array operators{
        "",
#define OVERLOADED_OPERATOR(Name, Spelling, Token, Unary, Binary, MemberOnly) #Name,
#include <clang/Basic/OperatorKinds.def>
    };
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    if (method && method->getParent()->isLambda())
        return "lambda_call";
    const std::string name = isa<CXXConstructorDecl>(function) ? "construct"
                           : function->isOverloadedOperator()
                               ? "operator_" + lowerCase(operators.at(function->getOverloadedOperator()))
                               : nameOf(function);
    return identifierFrom(method ? nameOf(method->getParent()) + " " + name : name);
}

/// "pair_global", "square_int", "Vector_operator_plus", "kiln_shfl_sync"
std::string helperName(const Specialisation& helper, const Names& names)
{
    std::string name = plainName(helper.function);
    name = name.substr(std::min(name.find_first_not_of('_'), name.size() - 1)) + templateTagOf(helper.function);
    if (isInLibrary(helper.function))
        name = std::string(libraryPrefix) + replaced(name, "kiln_", "");
    for (const Space space : std::span(helper.given).first(std::min<std::size_t>(helper.given.size(), 4))) {
        if (space < Space::FirstTarget)
            name += space == Space::Private ? "_private" : fmt::format("_{}", trimmed(keywordOf(space)));
    }
    // A driver may know more built-ins than Kiln does, so no helper keeps a plain name.
    std::string numbered = name == nameOf(helper.function) || isInLibrary(helper.function) ? name + "_1" : name;
    for (int number = 2; names.has(numbered); ++number)
        numbered = fmt::format("{}_{}", name, number);
    return numbered;
}

} // namespace

Abilities::Abilities(const Dialect& dialect, bool isForCheck)
    : isChecked(isForCheck)
    , hasDoubles(contains(dialect.extensions, "cl_khr_fp64"))
    , isNvidia(contains(dialect.extensions, "cl_nv_compiler_options"))
    , hasNativeWarps(isNvidia && !isChecked)
    , hasSubGroups(!isChecked && contains(dialect.extensions, "cl_intel_subgroups")
                   && contains(dialect.extensions, "cl_intel_required_subgroup_size"))
    , hasCycleCounter(dialect.hasCycleCounter)
    , lacksBufferImageWidth(contains(dialect.bugs, CompilerBug::BufferImageWidth))
    , scalesLayers(contains(dialect.bugs, CompilerBug::NormalizedLayer))
    , packsLocalArguments(isNvidia || contains(dialect.extensions, "cl_amd_device_attribute_query"))
{
}

void Traits::add(const Traits& others)
{
    for (const auto flag : {&Traits::hasBarrier, &Traits::readsVolatile, &Traits::hasAssert, &Traits::hasShuffle,
                            &Traits::hasWarpBarrier, &Traits::usesRows})
        this->*flag |= others.*flag;
}

ProgramWriter::ProgramWriter(const CudaUnit& unit, const std::vector<ListedKernel>& kernels, const Abilities& abilities,
                             bool mayAlias)
    : m_unit(unit)
    , m_abilities(abilities)
    , m_types(unit, m_names, abilities.hasDoubles, mayAlias)
{
    // Kernels are named first, since a workspace refers to them by name.
    for (const ListedKernel& kernel : kernels) {
        m_kernelNames[kernel.name] = m_names.claim(kernelIdentifier(kernel.name));
        m_names.add(kernel.name);
    }
}

TranslatedKernel ProgramWriter::addKernel(const ListedKernel& kernel)
{
    for (auto& [function, versions] : m_functions)
        versions.remove_if([](const Specialisation& other) { return !other.isDone; }); // left by a refusal
    m_depth = 0;
    if (const FunctionTemplateDecl* pattern = kernel.function->getPrimaryTemplate();
        pattern && !kernel.function->getBody())
        m_unit.requireSound(pattern);
    m_unit.requireSound(kernel.function);
    Specialisation own{.function = kernel.function, .name = m_kernelNames.at(kernel.name)};
    for (const ParmVarDecl* parameter : kernel.function->parameters()) {
        const QualType type = parameter->getType();
        if (type->isFunctionPointerType())
            unsupported(parameter, "A pointer to a function as a kernel's parameter");
        if (!isHandle(type) && m_types.holdsPointer(type->isPointerType() ? type->getPointeeType() : type))
            refuseAt(parameter,
                     "{} holds a pointer or a texture, which an OpenCL 1.2 host cannot give. Make each a parameter of "
                     "its own.",
                     nameOf(parameter));
        if (type->isPointerType())
            own.given.push_back(isHandle(type) ? spaceFor(parameter) : Space::Global);
    }
    FunctionWriter(*this, own).write();
    emit(own);
    m_emitted.erase(&own);
    std::vector<std::string> samplers;
    for (const ParmVarDecl* parameter : kernel.function->parameters()) {
        if (m_abilities.scalesLayers && imageFor(parameter).type.ends_with("_array_t"))
            samplers.push_back(nameOf(parameter) + "_sampler");
    }
    return {kernel.name, kernel.block,
            own.usesSubGroups       ? Warps::InSubGroups
            : own.traits.hasWarps() ? Warps::InMemory
                                    : Warps::Any,
            samplers};
}

void ProgramWriter::emit(const Specialisation& function)
{
    if (!m_emitted.insert(&function).second)
        return;
    for (const Specialisation* callee : function.callees)
        emit(*callee);
    m_text += function.text + "\n";
}

const Specialisation& ProgramWriter::specialise(Specialisation wanted, Where call)
{
    const FunctionDecl* function = wanted.function;
    std::list<Specialisation>& versions = m_functions[function];
    for (const Specialisation& known : versions) {
        if (!known.isDone)
            refuseAt(call, "{} calls itself, and OpenCL has no recursion.", nameOf(function));
        if (known.given == wanted.given && known.usesSubGroups == wanted.usesSubGroups && known.site == wanted.site)
            return known;
    }
    if (++m_functionCount > mostFunctions)
        refuseAt(call, "The kernels need more than {} functions.", formatCount(mostFunctions));
    if (++m_depth > deepestCall)
        refuseAt(call, "Calls are nested more than {} deep.", deepestCall);
    Specialisation& helper = versions.emplace_back(std::move(wanted));
    helper.name = contains(helper.given, Space::Unknown) ? "draft" : m_names.claim(helperName(helper, m_names));
    try {
        m_unit.requireSound(function);
        FunctionWriter(*this, helper).write();
    } catch (const Refusal& refusal) {
        throw m_unit.outline().isUsers(refusal.location) ? refusal : Refusal(call, refusal.what(), refusal.isMistake);
    }
    --m_depth;
    helper.isDone = true;
    return helper;
}

std::string ProgramWriter::constantFor(const VarDecl* variable)
{
    if (!m_constantNames.contains(variable)) {
        const APValue* value = variable->evaluateValue();
        if (!value)
            unsupported(variable,
                        fmt::format("The value of {}, which is not known while compiling,", nameOf(variable)));
        const std::string text = m_types.constantOf(*value, variable->getType(), variable);
        const std::string name = m_names.claim(nameOf(variable));
        m_constants += fmt::format("{}{} = {};\n\n",
                                   m_types.declare(variable->getType(), std::array{Space::Constant}, name, variable),
                                   alignmentAttribute(variable), text);
        m_constantNames[variable] = name;
    }
    return m_constantNames.at(variable);
}

Space ProgramWriter::spaceFor(const ValueDecl* target)
{
    target = cast<ValueDecl>(target->getCanonicalDecl());
    const auto position = std::ranges::find(m_targets, target) - m_targets.begin();
    if (position == std::ssize(m_targets))
        m_targets.push_back(target);
    return Space(static_cast<int>(Space::FirstTarget) + position);
}

const ValueDecl* ProgramWriter::targetOf(Space space) const
{
    return space < Space::FirstTarget ? nullptr
                                      : m_targets.at(static_cast<int>(space) - static_cast<int>(Space::FirstTarget));
}

void ProgramWriter::need(std::string_view text)
{
    if (m_head.find(text) == std::string::npos)
        m_head.append(text).append("\n");
}

std::string ProgramWriter::finish()
{
    m_types.addAliases();
    if (m_types.usesDoubles())
        need("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    return "// Translated from CUDA by Kiln.\n// To divide as CUDA does, build with "
           "-cl-fp32-correctly-rounded-divide-sqrt.\n\n"
         + m_head + m_types.definitions() + m_constants + m_text;
}

} // namespace kiln::cuda
