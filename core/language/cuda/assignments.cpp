#include "core/language/cuda/function_writer.h"

namespace kiln::cuda {
namespace {

void requireWritable(const Code& target, CXCursor where)
{
    if (target.spaces.front() == Space::Constant)
        refuseAt(where,
                 "This changes a variable that has a first value outside any kernel, which OpenCL 1.2 has only as a "
                 "constant. Leave that value out, and the variable becomes a buffer.");
    if (!target.isPlace)
        unsupported(where, "Assigning to the result of an operator");
}

} // namespace

Code resultAt(Code result, const Code& place, const Node& source)
{
    result = pointingLike(std::move(result), place);
    result.isCopy = place.isCopy || (place.isPlace && hasEffects(source));
    if (place.isPlace && !place.isArray && !result.isCopy) {
        result.address = fmt::format("({}, {})", result.text, addressOf(place).text);
        result.spaces = place.spaces;
        result.isPlace = result.isChoice = true;
    }
    return result;
}

Code FunctionWriter::temporaryFor(const Code& value, CXType type, CXCursor use, std::string& before)
{
    const std::string name = m_outerNames.claim("temporary", &m_innerNames);
    Code held = pointingLike({name}, value);
    m_temporaries += fmt::format(" {};", m_types.declare(clang_getUnqualifiedType(type), held.spaces, name, use));
    before += fmt::format("{} = {}, ", name, value.text);
    held.isPlace = true;
    return held;
}

void FunctionWriter::noteStore(const Code& target, const Node& source)
{
    requireWritable(target, source.cursor);
    if (target.spaces.front() == Space::Local && clang_isVolatileQualifiedType(source.type()))
        noteVolatileUse();
}

Code FunctionWriter::step(const Node& node)
{
    const Code operand = asPlace(expression(node.children.front()));
    noteStore(operand, node.children.front());
    return node.isPostfix ? pointingLike({operand.as(Code::Binding::Postfix) + node.mark}, operand)
                          : resultAt(prefixed(node.mark, operand), operand, node.children.front());
}

Code FunctionWriter::assignment(const Node& node, const Node& left, const Node& right)
{
    Code target = asPlace(expression(left)), value = expression(right);
    if (target.spaces.front() == Space::Local)
        value = readInStep(value, right.type(), node.cursor);
    noteStore(target, left);
    const CXType type = node.type();
    const Code place = target;
    std::string before;
    if (node.mark == "=")
        flow(value, target, node.cursor);
    // C++17 evaluates the right side first, and C compilers do so only for numbers.
    if (type.kind == CXType_Record && left.kind() != CXCursor_DeclRefExpr && hasEffects(right))
        value = temporaryFor(value, type, node.cursor, before);
    std::string text = fmt::format("{} {} {}", target.text, node.mark, value.text);
    // C would convert these results differently.
    const bool narrows = type.kind == CXType_Bool || (isReal(right.type()) && !isReal(type));
    if (node.mark != "=" && (narrows || mayShiftAllOut(node))) {
        if (hasEffects(left) || hasEffects(right))
            value = temporaryFor(value, right.type(), node.cursor, before);
        if (hasEffects(left)) {
            const std::string name = m_outerNames.claim("place", &m_innerNames);
            m_temporaries += fmt::format(" {};", m_types.declare(type, target.spaces, "*" + name, node.cursor));
            before += fmt::format("{} = {}, ", name, addressOf(target).text);
            target.text = "*" + name;
        }
        const Code exact = mayShiftAllOut(node)
                             ? shifted(node, {target.text, Code::Binding::Prefix}, value, before)
                             : Code{fmt::format("{} {} {}", target.text, node.mark.substr(0, node.mark.size() - 1),
                                                value.as(Code::Binding::Prefix)),
                                    Code::Binding::Loose};
        text = fmt::format("{} = {}", target.text,
                           narrows ? narrowed(exact, right.type(), type, node.cursor).text : exact.text);
    }
    return resultAt({before.empty() ? text : "(" + before + text + ")", Code::Binding::Loose}, place, left);
}

} // namespace kiln::cuda
