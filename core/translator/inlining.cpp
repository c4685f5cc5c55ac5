#include "core/translator/function_writer.h"

#include <utility>

// A thread can stop or end only in the kernel's own body. So a helper that must do either is written out there, before
// the statement that calls it.

namespace kiln::cuda {
namespace {

constexpr std::size_t mostInlinedBytes = std::size_t{16} << 20;

} // namespace

bool FunctionWriter::mustInline(const Specialisation& callee) const
{
    const Traits& traits = callee.traits;
    return m_flow
        && (traits.hasAssert
            || (hasRounds() && (traits.hasBarrier || traits.hasWarps() || (traits.readsVolatile && m_flow->isInStep))));
}

std::string FunctionWriter::inlineCall(Where call, Specialisation callee, const std::vector<std::string>& arguments)
{
    FunctionWriter writer(m_program, callee);
    writer.m_root = m_root;
    writer.m_flow = m_flow;
    writer.m_isSettled = true;
    writer.m_depth = m_depth + 1;
    writer.m_labelSuffix = fmt::format("_{}", ++m_root->m_labels);
    // The helper's names must not hide those in the arguments.
    writer.m_outerNames = m_outerNames;
    writer.m_outerNames.add(m_innerNames);
    writer.m_outerNames.add(m_program.names());

    std::string unused;
    std::vector<std::string> parameters = writer.parameters(unused);
    if (!writer.resultType()->isVoidType())
        writer.m_result = temporary(writer.resultType(), writer.m_resultSlots, call).text;
    for (std::size_t i = 0; i < parameters.size(); ++i)
        parameters[i] += fmt::format(" = {};", arguments.at(i));
    line(call, fmt::format("{{ {}{}", fmt::join(parameters, " "), parameters.empty() ? ";" : ""));
    writer.writeBody();
    m_temporaries += writer.m_temporaries;
    m_text += writer.m_text;
    if (m_text.size() > mostInlinedBytes)
        refuseAt(call, "The helpers that wait for other threads are called too often to be written out.");
    m_next = {};
    line(call, fmt::format("kiln_end{}:; }}", writer.m_labelSuffix));
    return writer.m_result.empty() ? "((void)0)" : writer.m_result;
}

std::string FunctionWriter::returnText(const std::string& value)
{
    if (m_labelSuffix.empty())
        return value.empty() ? exitText() : fmt::format("return {};", value);
    return fmt::format("{}goto kiln_end{};", value.empty() ? "" : fmt::format("{} = {}; ", m_result, value),
                       m_labelSuffix);
}

FunctionWriter::Hoisted FunctionWriter::apart(const Expr* expression)
{
    std::string outer = std::exchange(m_text, {});
    Diagnostic next = std::exchange(m_next, {});
    Code code = this->expression(expression);
    m_next = std::move(next);
    return {std::move(code), std::exchange(m_text, std::move(outer))};
}

void FunctionWriter::append(const Hoisted& hoisted, const std::string& lead, Where where)
{
    m_text += hoisted.before;
    m_next = {};
    line(where, (lead.empty() ? effectOf(hoisted.code) : lead + hoisted.code.asArgument()) + ";");
}

} // namespace kiln::cuda
