#include "core/language/cuda/function_writer.h"
#include "core/language/cuda/literals.h"

#include <utility>

namespace kiln::cuda {

// OpenCL spreads a lone number over a vector's lanes, and wants a value for each. So no brace is left out here, and no
// lane.
std::string FunctionWriter::braced(std::span<const Node>& values, CXType type, CXCursor use)
{
    const bool isRecord = type.kind == CXType_Record;
    std::vector<CXCursor> fields = isRecord ? fieldsOf(type) : std::vector<CXCursor>();
    if (isRecord && clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl)
        fields.resize(std::min<std::size_t>(fields.size(), 1));
    const std::size_t count = isRecord ? fields.size() : static_cast<std::size_t>(clang_getArraySize(type));
    std::vector<std::string> parts;
    while (parts.size() < count && (!values.empty() || parts.empty() || isNativeVector(type) || holdsDim3(type))) {
        const CXType held = isRecord ? canonicalTypeOf(fields[parts.size()]) : clang_getArrayElementType(type);
        const bool isWhole = !values.empty()
                          && (values.front().inner().kind() == CXCursor_InitListExpr
                              || values.front().inner().kind() == CXCursor_StringLiteral
                              || (held.kind == CXType_Record
                                  && clang_equalCursors(clang_getTypeDeclaration(held),
                                                        clang_getTypeDeclaration(values.front().type()))));
        if (held.kind == CXType_Record && holdsDim3(held) && !isWhole && !values.empty()) {
            std::span one = std::exchange(values, values.subspan(1)).first(1); // its constructor takes just that
            parts.push_back(braced(one, held, use));
        } else if ((held.kind == CXType_Record || isArray(held)) && !isWhole) {
            parts.push_back(braced(values, held, use));
        } else if (values.empty()) {
            parts.emplace_back(holdsDim3(type) ? "1" : "0");
        } else {
            const Code value = initialiser(values.front(), held);
            if (isRecord && !isArray(held))
                flow(value, {.spaces = spacesFor(held, Space::Private, Space::Global)}, use);
            else if (!isRecord && value.spaces.size() > 1)
                flow(value, {.spaces = m_listSpaces, .variable = &m_listSpaces}, use);
            parts.push_back(value.text);
            values = values.subspan(1);
        }
    }
    return isNativeVector(type) ? fmt::format("({})({})", m_types.nameOf(type, use), fmt::join(parts, ", "))
                                : fmt::format("{{{}}}", fmt::join(parts, ", "));
}

Code FunctionWriter::initialiser(const Node& value, CXType type)
{
    const Node& list = value.inner();
    const bool isMade = m_isConstant && list.kind() == CXCursor_CallExpr && nameOf(list.cursor).starts_with("make_")
                     && isInPrelude(clang_getCursorReferenced(list.cursor));
    if (list.kind() != CXCursor_InitListExpr && !isMade) {
        // An array's own text is copied, and not pointed to.
        return isArray(type) && list.kind() == CXCursor_StringLiteral ? Code{stringOf(list.cursor)} : expression(value);
    }
    std::span values = std::span(list.children).subspan(isMade ? 1 : 0);
    if (type.kind != CXType_Record && !isArray(type))
        return values.empty() ? Code{"0"} : expression(values.front());
    if (values.size() == 1 && type.kind == CXType_Record
        && clang_equalCursors(clang_getTypeDeclaration(type), clang_getTypeDeclaration(values.front().type()))
        && values.front().kind() != CXCursor_InitListExpr)
        return expression(values.front());
    const Spaces outer = std::exchange(m_listSpaces, spacesFor(type, Space::Private, Space::Unknown));
    std::string text = braced(values, type, list.cursor);
    const Code::Binding binding = isNativeVector(type) ? Code::Binding::Prefix : Code::Binding::Postfix;
    return {std::move(text), binding, std::exchange(m_listSpaces, outer)};
}

Code FunctionWriter::compound(std::span<const Node> values, CXType type, CXCursor use)
{
    if (type.kind != CXType_Record && !isArray(type))
        return values.empty() ? Code{fmt::format("({})0", m_types.nameOf(type, use)), Code::Binding::Prefix}
                              : expression(values.front());
    if (isArray(type))
        unsupported(use, "A temporary array");
    const std::string name = m_types.nameOf(type, use);
    const std::string text = braced(values, type, use);
    return {isNativeVector(type) ? text : fmt::format("({}){}", name, text), Code::Binding::Prefix};
}

} // namespace kiln::cuda
