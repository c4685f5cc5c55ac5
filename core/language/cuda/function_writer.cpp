#include "core/language/cuda/function_writer.h"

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

FunctionWriter::FunctionWriter(ProgramWriter& program, Specialisation& function)
    : m_program(program)
    , m_types(program.types())
    , m_function(function)
{
}

std::string FunctionWriter::write()
{
    const CXCursor function = m_function.function;
    if (clang_Cursor_isVariadic(function))
        unsupported(function, "A function with variable arguments");
    const Node body = bodyOf(function);
    m_function.result = spacesFor(resultType(), Space::Private, Space::Unknown);
    for (const bool isSettling : {false, true}) {
        m_isSettling = isSettling;
        do {
            m_hasLearnt = false;
            pass(body);
        } while (m_hasLearnt);
    }
    if (m_function.isKernel)
        rewriteKernel(body);
    m_function.variables = m_spaces;
    std::ranges::replace(m_function.result, Space::Unknown, Space::Global);
    return std::move(m_text);
}

CXType FunctionWriter::resultType() const
{
    const CXType type = clang_getCanonicalType(clang_getCursorResultType(m_function.function));
    return m_function.returnsCopy ? clang_getUnqualifiedType(clang_getPointeeType(type)) : type;
}

void FunctionWriter::pass(const Node& body)
{
    m_variables.clear();
    m_outerNames = m_program.names();
    m_innerNames = {};
    m_text.clear();
    m_next = {};
    m_depth = 0;
    std::string locals;
    const std::string head = fmt::format("{}", fmt::join(parameters(locals), ", "));
    const CXCursor function = m_function.function;
    const std::string call = fmt::format("{}({})", m_function.name, head.empty() ? "void" : head);
    line(function, qualifier() + m_types.declare(resultType(), m_function.result, call, function));
    line(body, "{");
    const std::size_t opening = m_text.size() - 1;
    ++m_depth;
    for (const std::string& local : split(locals, '\n'))
        line(body, local);
    if (hasRounds())
        inRounds(body);
    else
        std::ranges::for_each(body.children, std::bind_front(&FunctionWriter::statement, this));
    m_text.insert(opening, std::exchange(m_temporaries, {})).append("}\n");
}

// A compiler may write the address of a kernel's local variable into a static helper, where PoCL 3.1 then takes it for
// one variable of all work-groups.
std::string FunctionWriter::qualifier() const
{
    if (m_function.isKernel)
        return "kernel ";
    const auto isShared = [](const Spaces& spaces) { return contains(spaces, Space::Local); };
    const auto spacesOf = [&](CXCursor capture) { return m_spaces.at(capture); };
    const bool seesShared = std::ranges::any_of(m_function.parameters, isShared)
                         || std::ranges::any_of(m_function.captures, isShared, spacesOf);
    return seesShared ? "" : "static ";
}

std::vector<std::string> FunctionWriter::parameters(std::string& locals)
{
    std::vector<std::string> texts;
    for (const Spaces& spaces : m_function.parameters) {
        const CXCursor parameter = clang_Cursor_getArgument(m_function.function, texts.size());
        const Variable& variable = addVariable(parameter, spaces);
        CXType type = canonicalTypeOf(parameter);
        std::string name = variable.name, qualifiers;
        if (variable.isDecayed && !m_labelSuffix.empty()) { // only a real parameter decays
            qualifiers = clang_isVolatileQualifiedType(type) ? "volatile " : "";
            qualifiers += clang_isConstQualifiedType(type) ? "const " : "";
            type = clang_getArrayElementType(type);
            name = fmt::format(fmt::runtime(isArray(type) ? "(*{})" : "*{}"), name);
        }
        const auto declare = m_function.isKernel ? &TypeWriter::declarePlainly : &TypeWriter::declare;
        texts.push_back(
            qualifiers
            + (m_types.*declare)(type, std::span(spaces).subspan(variable.isDecayed ? 1 : 0), name, parameter));
    }
    locals += copiesOfStructs();
    for (const CXCursor declaration : m_function.captures) {
        if (std::string parameter = declareCapture(declaration, locals); !parameter.empty())
            texts.push_back(std::move(parameter));
    }
    return texts;
}

// PoCL lets a kernel's change to a struct parameter reach the next work-item.
std::string FunctionWriter::copiesOfStructs()
{
    std::string copies;
    for (std::size_t i = 0; m_function.isKernel && i < m_function.parameters.size(); ++i) {
        const CXCursor parameter = clang_Cursor_getArgument(m_function.function, i);
        const CXType type = canonicalTypeOf(parameter);
        if (type.kind != CXType_Record || isNativeVector(type) || clang_isConstQualifiedType(type))
            continue;
        std::string& name = m_variables.at(parameter).name;
        const std::string given = std::exchange(name, m_outerNames.claim("own_" + nameOf(parameter)));
        copies += fmt::format("{} {} = {};\n", m_types.nameOf(type, parameter), name, given);
    }
    return copies;
}

void FunctionWriter::flow(const Code& from, const Code& to, CXCursor where)
{
    for (std::size_t level = 1; level < std::min(from.spaces.size(), to.spaces.size()); ++level) {
        const Space given = from.spaces[level], held = to.spaces[level];
        if (given == Space::Unknown || given == held)
            continue;
        if (held != Space::Unknown)
            refuseAt(where,
                     "This makes a pointer to {} memory point to {} memory. In OpenCL 1.2 a pointer has one address "
                     "space, and one in a struct is global; use a variable for each.",
                     memoryNamed(held), memoryNamed(given));
        if (to.variable && to.spaces.size() - level < to.variable->size()) {
            to.variable->rbegin()[static_cast<std::ptrdiff_t>(to.spaces.size() - 1 - level)] = given;
            m_hasLearnt = m_hasLearnt || to.variable != &m_listSpaces;
        }
    }
}

void FunctionWriter::line(CXCursor cursor, const std::string& text)
{
    const bool isInStep = std::exchange(m_usesVolatile, false);
    if (isInStep)
        stepTogether(cursor);
    const Place place = placeOf(cursor);
    if (place.file != m_next.file || place.line != m_next.line)
        m_text += fmt::format("#line {} \"{}\"\n", place.line, replaced(place.file, "\\", "\\\\"));
    m_text.append(4 * static_cast<std::size_t>(m_depth), ' ').append(text).append("\n");
    m_next = {place.file, place.line + 1};
    if (isInStep && text.ends_with(';') && !text.starts_with('{'))
        stepTogether(cursor);
}

} // namespace kiln::cuda
