#include "core/translator/function_writer.h"

#include "core/model/text.h"

#include <utility>

namespace kiln::cuda {
namespace {

std::string_view memoryNamed(Space space)
{
    return space == Space::Private  ? "a thread's own"
         : space == Space::Local    ? "shared"
         : space == Space::Constant ? "constant"
                                    : "global";
}

} // namespace

QualType objectTypeOf(const FunctionDecl* function, TypeWriter& types)
{
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    if (!method || method->isStatic())
        return {};
    const QualType object = method->getThisType()->getPointeeType();
    return isInToolkit(method) && method->isConst() && types.targetCount(object) == 0 ? object : method->getThisType();
}

FunctionWriter::FunctionWriter(ProgramWriter& program, Specialisation& function)
    : m_program(program)
    , m_types(program.types())
    , m_context(program.unit().context())
    , m_function(function)
{
}

void FunctionWriter::write()
{
    const FunctionDecl* function = m_function.function;
    if (function->isVariadic())
        unsupported(function, "A function with variable arguments");
    if (!isa_and_nonnull<CompoundStmt>(function->getBody()))
        refuseAt(function, "{} has no body that Kiln can translate.", nameOf(function));
    learn();
    if (!contains(m_function.given, Space::Unknown)) {
        // A pointer that nothing has decided is taken as global.
        for (auto& [key, cells] : m_function.cells) {
            for (Cell& cell : cells) {
                m_hasLearnt |= cell.space == Space::Unknown;
                cell.space = cell.space == Space::Unknown ? Space::Global : cell.space;
            }
        }
        m_isSettled = true;
        if (m_hasLearnt)
            learn();
    }
    if (m_function.isKernel())
        rewriteKernel();
    m_function.learnt = spacesOf(m_parameterTargets);
    m_function.result = spacesOf(std::span(m_resultSlots).subspan(1));
    m_function.text = std::move(m_text);
}

void FunctionWriter::learn()
{
    do {
        m_hasLearnt = false;
        pass();
    } while (m_hasLearnt);
}

QualType FunctionWriter::resultType() const
{
    const QualType type = m_function.function->getReturnType();
    return (m_function.returnsCopy ? type.getNonReferenceType() : type).getUnqualifiedType();
}

void FunctionWriter::pass()
{
    m_uses.clear();
    m_variables.clear();
    m_images.clear();
    m_outerNames = m_program.names();
    m_innerNames = {};
    m_text.clear();
    m_next = {};
    m_depth = m_labels = 0;
    m_function.callees.clear();
    if (m_flow)
        *m_flow = {m_flow->hasRounds, m_flow->isInStep, m_flow->steppingLoops, m_flow->splitLoops};

    const FunctionDecl* function = m_function.function;
    std::string locals;
    std::vector<std::string> head = parameters(locals);
    for (const VarDecl* variable : std::vector(m_function.captures))
        head.push_back(declareCapture(variable, locals));
    std::erase(head, "");
    const std::string call =
        head.empty() ? m_function.name + "(void)" : fmt::format("{}({})", m_function.name, fmt::join(head, ", "));
    line(function, qualifier() + declare(resultType(), m_resultSlots, call, function));
    line(function->getBody(), "{");
    const std::size_t opening = m_text.size() - 1;
    ++m_depth;
    for (const std::string& local : split(locals, '\n'))
        line(function->getBody(), local);
    if (hasRounds())
        inRounds();
    else
        writeBody();
    m_text.insert(opening, std::exchange(m_temporaries, {})).append("}\n");
}

void FunctionWriter::writeBody()
{
    const FunctionDecl* function = m_function.function;
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
        initialiseMembers(constructor);
    else if (const auto* method = dyn_cast<CXXMethodDecl>(function);
             method && m_this && method->getParent()->isLambda())
        bindCaptures(method->getParent());
    m_tail = function->getBody();
    --m_depth;
    block(function->getBody(), "", "");
    ++m_depth;
}

// A compiler may write the address of a kernel's local variable into a static helper, where PoCL 3.1 then takes it for
// one variable of all work-groups.
std::string FunctionWriter::qualifier() const
{
    if (m_function.isKernel())
        return m_function.usesSubGroups ? "kernel __attribute__((intel_reqd_sub_group_size(32))) " : "kernel ";
    const auto isShared = [](const VarDecl* variable) { return variable->hasAttr<CUDASharedAttr>(); };
    return contains(m_function.given, Space::Local) || std::ranges::any_of(m_function.captures, isShared) ? ""
                                                                                                          : "static ";
}

std::vector<std::string> FunctionWriter::parameters(std::string& locals)
{
    const FunctionDecl* function = m_function.function;
    std::vector<std::string> texts;
    m_parameterTargets.clear();
    const auto receive = [&](const Code& parameter) {
        for (Cell* cell : std::span(parameter.slots).subspan(1)) {
            if (cell->space == Space::Unknown)
                cell->space = m_function.given.at(m_parameterTargets.size());
            m_parameterTargets.push_back(cell);
        }
    };
    if (const QualType type = objectTypeOf(function, m_types); !type.isNull()) {
        const Code object{m_outerNames.claim("this"), Binding::Postfix, slotsFor(function, type)};
        receive(object);
        texts.push_back(declare(type, object.slots, object.text, function));
        m_this = type->isPointerType() ? object : addressOf(object);
    }
    for (const ParmVarDecl* parameter : function->parameters()) {
        const Code given = addVariable(parameter);
        const QualType type = parameter->getType();
        receive(given);
        if (!m_function.isKernel()) {
            texts.push_back(declare(type, given.slots, given.text, parameter));
            continue;
        }
        if (isHandle(type))
            m_images[parameter].image = given.text;
        texts.push_back(isHandle(type) ? declareImage(parameter)
                                       : m_types.declarePlainly(type, spacesOf(given.slots), given.text, parameter));
        // PoCL lets a kernel's change to a struct parameter reach the next work-item.
        if (isHandle(type) || (type->isRecordType() && !isNativeVector(type) && !type.isConstQualified())) {
            const std::string own = m_outerNames.claim((isHandle(type) ? "kiln_handle_" : "own_") + nameOf(parameter));
            m_variables.at(parameter).text = own;
            locals +=
                fmt::format("{} {} = {};\n", m_types.nameOf(type, parameter), own, isHandle(type) ? "1" : given.text);
        }
    }
    m_resultSlots =
        slotsFor(m_function.returnsCopy ? static_cast<const void*>(function->getBody()) : function, resultType());
    return texts;
}

Slots FunctionWriter::slotsFor(const void* owner, QualType type)
{
    Slots slots{fixedCell(Space::Private)};
    const std::size_t count = m_types.targetCount(type);
    if (count == 0)
        return slots;
    std::deque<Cell>& cells = m_function.cells[{owner, m_uses[owner]++}];
    while (cells.size() < count)
        cells.push_back({m_isSettled ? Space::Global : Space::Unknown, true});
    for (std::size_t i = 0; i < count; ++i)
        slots.push_back(&cells[i]);
    return slots;
}

void FunctionWriter::unify(std::span<Cell* const> first, std::span<Cell* const> second, Where where)
{
    for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
        const Space given = first[i]->space, held = second[i]->space;
        if (given == held)
            continue;
        if (given == Space::Unknown || held == Space::Unknown) {
            if (Cell* open = given == Space::Unknown ? first[i] : second[i]; open->isKept) {
                open->space = std::max(given, held);
                m_hasLearnt = true;
            }
        } else if (std::max(given, held) >= Space::FirstTarget) {
            refuseAt(where, "This chooses a texture, a surface or a function while the kernel runs. In OpenCL 1.2 each "
                            "use must have one of them; write a branch for each.");
        } else {
            refuseAt(where,
                     "This makes a pointer to {} memory point to {} memory. In OpenCL 1.2 a pointer has one address "
                     "space; use a variable for each.",
                     memoryNamed(held), memoryNamed(given));
        }
    }
}

void FunctionWriter::flow(const Code& from, const Code& to, Where where)
{
    unify(std::span(from.slots).subspan(1), std::span(to.slots).subspan(1), where);
}

void FunctionWriter::note(const Traits& traits)
{
    m_function.traits.add(traits);
}

std::string FunctionWriter::declare(QualType type, const Slots& slots, const std::string& name, Where use)
{
    return m_types.declare(type, spacesOf(slots), name, use);
}

void FunctionWriter::line(Where where, const std::string& text)
{
    const bool isInStep = std::exchange(m_usesVolatile, false);
    if (isInStep)
        stepTogether(where);
    Diagnostic place = m_program.unit().diagnosticAt(m_function.site.isValid() ? m_function.site : where.location);
    if (place.line == 0)
        place = m_program.unit().diagnosticAt(m_function.function->getLocation());
    if (place.file != m_next.file || place.line != m_next.line)
        m_text += fmt::format("#line {} \"{}\"\n", place.line, replaced(place.file, "\\", "\\\\"));
    m_text.append(4 * static_cast<std::size_t>(m_depth), ' ').append(text).append("\n");
    m_next = std::move(place);
    ++m_next.line;
    if (m_flow)
        m_flow->isAtStep = false;
    if (isInStep && text.ends_with(';') && !text.starts_with('{'))
        stepTogether(where);
}

} // namespace kiln::cuda
