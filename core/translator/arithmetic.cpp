#include "core/model/text.h"
#include "core/translator/function_writer.h"

// The operations whose results C leaves undefined, and that CUDA and OpenCL define differently.

namespace kiln::cuda {

Code FunctionWriter::repeatable(const Code& value, QualType type, Where use, std::string& before)
{
    const bool isLiteral = value.binding == Binding::Postfix && std::isdigit(value.text.front());
    return isLiteral || isIdentifier(value.text) ? value : temporaryFor(value, type, use, before);
}

Code FunctionWriter::narrowed(const Code& value, QualType from, QualType to, Where use)
{
    if (to->isBooleanType())
        return {fmt::format("({} != 0)", value.as(Binding::Prefix))};
    // CUDA saturates at 32 or 64 bits. A NaN becomes 0, or the top bit alone where either type has 64 bits.
    const std::uint64_t bits = m_context.getTypeSize(to);
    const std::string name = m_types.nameOf(to, use);
    const std::string wide = bits >= 32 ? name : name.starts_with('u') ? "uint" : "int";
    std::string before;
    // An implicit conversion has no text, so the value may still be an integer.
    const Code held = repeatable(value, from, use, before);
    const std::string real =
        held.text == value.text ? castTo(from.getUnqualifiedType(), held.slots, use) + held.text : held.text;
    // The conversion is in no branch, so that a loop around it can be vectorised.
    std::string text = fmt::format("convert_{0}_sat(isnan({1}) ? 0 : {1})", wide, real);
    if (m_program.abilities().hasSubGroups) { // Intel's runtime lacks that conversion for 32 lanes.
        const std::string limit = std::string(wide.starts_with('u') ? "U" : "") + (bits == 64 ? "LONG" : "INT");
        text = fmt::format("({0} >= 0x1p{1}f ? {2}_MAX : {0} > {3} ? ({4}){0} : isnan({0}) ? 0 : {5})", real,
                           (bits == 64 ? 64 : 32) - (wide.starts_with('u') ? 0 : 1), limit,
                           wide.starts_with('u') ? "0" : limit + "_MIN", wide,
                           wide.starts_with('u') ? "0" : limit + "_MIN");
    }
    if (bits == 64 || m_context.getTypeSize(from) == 64)
        text += fmt::format(" | (isnan({}) ? ({}){} : 0)", real, wide, bits == 64 ? "LONG_MIN" : "INT_MIN");
    const Code saturated{"(" + before + text + ")"};
    return wide == name ? saturated : prefixed("(" + name + ")", saturated);
}

bool FunctionWriter::mayShiftAllOut(const BinaryOperator* operation) const
{
    if (!operation->isShiftOp() && !operation->isShiftAssignOp())
        return false;
    Expr::EvalResult count;
    return hasEffects(operation->getRHS()) || !operation->getRHS()->EvaluateAsInt(count, m_context)
        || count.Val.getInt().uge(std::max<std::uint64_t>(32, m_context.getTypeSize(operation->getType())));
}

// CUDA takes the count's low 32 bits and shifts by all of that, where OpenCL takes it modulo the width.
Code FunctionWriter::shifted(const BinaryOperator* operation, const Code& value, const Code& count, std::string& before)
{
    const QualType type = operation->getType();
    const std::uint64_t bits = m_context.getTypeSize(type), width = bits == 64 ? 64 : 32;
    const std::string sign = operation->getOpcodeStr().substr(0, 2).str(), operand = value.as(Binding::Prefix);
    if (sign == ">>" && (bits < 32 || !type->isUnsignedIntegerType()))
        return {fmt::format("({} >> min((uint){}, {}u))", operand, count.as(Binding::Prefix), width - 1)};
    const Code places = repeatable(count, operation->getRHS()->getType(), operation, before);
    return {fmt::format("((uint){0} < {1}u ? {2} {3} {0} : 0)", places.text, width, operand, sign)};
}

} // namespace kiln::cuda
