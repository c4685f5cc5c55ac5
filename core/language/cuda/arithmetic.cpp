#include "core/language/cuda/function_writer.h"
#include "core/model/text.h"

// The operations whose results C leaves undefined, and that CUDA and OpenCL define differently.

namespace kiln::cuda {

Code FunctionWriter::repeatable(const Code& value, CXType type, CXCursor use, std::string& before)
{
    const bool isLiteral = value.binding == Code::Binding::Postfix && std::isdigit(value.text.front());
    return isLiteral || isIdentifier(value.text) ? value : temporaryFor(value, type, use, before);
}

Code FunctionWriter::narrowed(const Code& value, CXType from, CXType to, CXCursor use)
{
    if (to.kind == CXType_Bool)
        return {fmt::format("({} != 0)", value.as(Code::Binding::Prefix))};
    // CUDA saturates at 32 or 64 bits. A NaN becomes 0, or the top bit alone where either type has 64 bits.
    const long long bytes = clang_Type_getSizeOf(to);
    const std::string name = m_types.nameOf(to, use);
    const std::string wide = bytes >= 4 ? name : name.starts_with('u') ? "uint" : "int";
    std::string before;
    const std::string real = repeatable(value, from, use, before).text;
    // The conversion is in no branch, so that a loop around it can be vectorised.
    std::string text = fmt::format("convert_{0}_sat(isnan({1}) ? 0 : {1})", wide, real);
    if (bytes == 8 || from.kind == CXType_Double)
        text += fmt::format(" | (isnan({}) ? ({}){} : 0)", real, wide, bytes == 8 ? "LONG_MIN" : "INT_MIN");
    const Code saturated{"(" + before + text + ")"};
    return wide == name ? saturated : prefixed("(" + name + ")", saturated);
}

bool mayShiftAllOut(const Node& operation)
{
    if (!operation.mark.starts_with("<<") && !operation.mark.starts_with(">>"))
        return false;
    const Node& count = operation.children.at(1);
    const std::int64_t bits = hasEffects(count) ? -1 : constantOf(count.cursor).value_or(-1);
    return bits < 0 || bits >= std::max<std::int64_t>(32, 8 * clang_Type_getSizeOf(operation.type()));
}

// CUDA takes the count's low 32 bits and shifts by all of that, where OpenCL takes it modulo the width.
Code FunctionWriter::shifted(const Node& operation, const Code& value, const Code& count, std::string& before)
{
    const CXType type = operation.type();
    const long long bytes = clang_Type_getSizeOf(type), width = bytes == 8 ? 64 : 32;
    const std::string sign = operation.mark.substr(0, 2), operand = value.as(Code::Binding::Prefix);
    if (sign == ">>" && (bytes < 4 || !m_types.nameOf(type, operation.cursor).starts_with('u')))
        return {fmt::format("({} >> min((uint){}, {}u))", operand, count.as(Code::Binding::Prefix), width - 1)};
    const Code bits = repeatable(count, operation.children.at(1).type(), operation.cursor, before);
    return {fmt::format("((uint){0} < {1}u ? {2} {3} {0} : 0)", bits.text, width, operand, sign)};
}

} // namespace kiln::cuda
