#include "core/language/cuda/function_writer.h"
#include "core/model/text.h"

#include <utility>

// A thread can stop or end only in the kernel's own body. So a helper that must do either is written out there, before
// the statement that calls it.

namespace kiln::cuda {

bool FunctionWriter::mustInline(const Node& call, const Specialisation& callee)
{
    m_function.hasBarrier = m_function.hasBarrier || callee.hasBarrier;
    m_function.readsVolatile = m_function.readsVolatile || callee.readsVolatile;
    m_function.hasAssert = m_function.hasAssert || callee.hasAssert;
    const bool stops = hasRounds() && (callee.hasBarrier || callee.readsVolatile);
    if (stops && (m_isConditional || clang_Cursor_isNull(callee.function)))
        refuseAt(call.cursor,
                 "{} waits for other threads, and this kernel counts on how NVIDIA's hardware does that. Kiln can give "
                 "the same result here if the call is a statement of its own, or the value of a variable.",
                 replaced(nameOf(call.cursor), "kiln_", "__"));
    return stops || (m_flow && callee.hasAssert && !m_isConditional);
}

std::string FunctionWriter::inlineCall(const Node& call, Specialisation callee,
                                       const std::vector<std::string>& arguments)
{
    FunctionWriter writer(m_program, callee);
    writer.m_flow = m_flow;
    writer.m_spaces = callee.variables;
    writer.m_isSettling = true;
    writer.m_depth = m_depth + 1;
    writer.m_labelSuffix = fmt::format("_{}", ++m_flow->inlinedCalls);
    if (const CXType type = clang_getUnqualifiedType(writer.resultType()); type.kind != CXType_Void) {
        writer.m_result = m_outerNames.claim("result", &m_innerNames);
        m_temporaries += fmt::format(" {};", m_types.declare(type, callee.result, writer.m_result, call.cursor));
    }
    // The helper's names must not hide those in the arguments.
    writer.m_outerNames = m_outerNames;
    writer.m_outerNames.add(m_innerNames);
    writer.m_outerNames.add(m_program.names());

    std::string unused;
    std::vector<std::string> parameters = writer.parameters(unused);
    for (std::size_t i = 0; i < parameters.size(); ++i)
        parameters[i] += fmt::format(" = ({});", arguments.at(i));
    line(call, fmt::format("{{ {}{}", fmt::join(parameters, " "), parameters.empty() ? ";" : ""));
    const Node body = bodyOf(callee.function);
    for (const Node& child : body.children)
        writer.statement(child);
    m_text.insert(m_text.size() - 1, writer.m_temporaries).append(writer.m_text);
    m_next = {};
    line(call, fmt::format("kiln_end{}:; }}", writer.m_labelSuffix));
    return writer.m_result.empty() ? "((void)0)" : writer.m_result;
}

std::string FunctionWriter::returnText(const std::string& value) const
{
    if (m_labelSuffix.empty())
        return value.empty() ? exitText() : fmt::format("return {};", value);
    return fmt::format("{}goto kiln_end{};", value.empty() ? "" : fmt::format("{} = {}; ", m_result, value),
                       m_labelSuffix);
}

} // namespace kiln::cuda
