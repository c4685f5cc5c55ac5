#include "core/language/cuda/function_writer.h"

#include "core/model/text.h"

#include <utility>

namespace kiln::cuda {
namespace {

std::string unrollingFor(const std::string& pragma)
{
    if (pragma.find("unroll") == std::string::npos)
        return {};
    if (pragma.find("nounroll") != std::string::npos || pragma.find("disable") != std::string::npos)
        return "#pragma unroll 1";
    const std::size_t open = pragma.find('(');
    const std::string count = open == std::string::npos ? "" : pragma.substr(open + 1, pragma.rfind(')') - open - 1);
    return !count.empty() && count.find_first_not_of("0123456789") == std::string::npos ? "#pragma unroll " + count
                                                                                        : "#pragma unroll";
}

std::string labelFor(CXCursor label)
{
    return Names().unused(nameOf(label));
}

/// A head's parts that declare: `if (int x = f())`, `switch (int y = 0; x)`.
bool declares(const Node& node)
{
    return node.kind() == CXCursor_VarDecl || node.kind() == CXCursor_DeclStmt;
}

} // namespace

void FunctionWriter::block(const Node& node, const std::string& opening, const std::string& closing)
{
    if (!opening.empty())
        line(node, opening);
    ++m_depth;
    const bool isLoopBody = std::exchange(m_opensLoop, false), wasConditional = std::exchange(m_isConditional, false);
    const std::size_t start = m_text.size() - 1;
    const int pointsBefore = m_flow ? m_flow->points : 0;
    for (const Node& child : node.kind() == CXCursor_CompoundStmt ? std::span(node.children) : std::span(&node, 1))
        statement(child);
    if (isLoopBody && m_flow && m_flow->points > pointsBefore) {
        if (m_flow->lastStep > pointsBefore) // or a thread that skips a step gets an iteration ahead
            stepTogether(node.cursor);
        m_text.insert(start, cutOfCycle());
    }
    m_isConditional = wasConditional;
    --m_depth;
    if (!closing.empty()) {
        m_text.append(4 * static_cast<std::size_t>(m_depth), ' ').append(closing).append("\n");
        ++m_next.line;
    }
}

void FunctionWriter::branch(const Node& node, const std::string& lead)
{
    const std::span parts(std::ranges::find_if_not(node.children, declares), node.children.end());
    line(node, fmt::format("{}if ({}) {{", lead, readInStep(expression(parts[0]), parts[0].type(), node.cursor).text));
    block(parts[1], "", parts.size() > 2 ? "" : "}");
    // A rewritten kernel may need statements before the next condition.
    if (!m_flow && parts.size() > 2 && parts[2].kind() == CXCursor_IfStmt && parts[2].mark.size() == 1
        && !declares(parts[2].children.front()))
        branch(parts[2], "} else ");
    else if (parts.size() > 2)
        block(parts[2], "} else {");
}

void FunctionWriter::loop(const Node& node)
{
    if (node.mark.size() != 3 || std::ranges::count(node.mark, '1') + 1 != std::ssize(node.children))
        unsupported(node.cursor, "A declaration in a loop's condition");
    std::array<std::string, 3> head;
    std::vector<std::string> declarations;
    for (std::size_t part = 0, child = 0; part < head.size(); ++part) {
        const Node* given = node.mark[part] == '1' ? &node.children[child++] : nullptr;
        if (given && given->kind() != CXCursor_DeclStmt)
            head[part] = expression(*given).text;
        for (const Node& declared :
             given && given->kind() == CXCursor_DeclStmt ? std::span(given->children) : std::span<const Node>())
            declarations.push_back(localDeclaration(declared.cursor));
    }
    // Each variable may have its own address space, so several cannot share a declaration.
    const bool isWrapped = declarations.size() > 1;
    if (isWrapped)
        line(node, fmt::format("{{ {};", fmt::join(declarations, "; ")));
    if (const std::string pragma = std::exchange(m_pragma, {}); !pragma.empty())
        line(node, pragma);
    line(node, fmt::format("for ({}; {}; {}) {{", declarations.size() == 1 ? declarations.front() : head[0], head[1],
                           head[2]));
    block(node.children.back(), "", isWrapped ? "} }" : "}");
}

void FunctionWriter::rangeLoop(const Node& node)
{
    const Node& range = node.children.at(1);
    const Code array = node.children.size() == 3 ? expression(range) : Code();
    if (!array.isArray)
        unsupported(node.cursor, "A range-based for over anything but an array");
    const CXCursor declaration = node.children.front().cursor;
    const CXType type = canonicalTypeOf(declaration), held = clang_getArrayElementType(range.type());
    const CXType wanted = isReference(type) ? clang_getPointeeType(type) : type;
    if (wanted.kind != held.kind)
        unsupported(declaration, "A range-based for that converts its elements");
    const std::string next = m_outerNames.claim("next", &m_innerNames),
                      left = m_outerNames.claim("left", &m_innerNames);
    const Code element = pointee(array, "*" + next, Code::Binding::Prefix, held);
    const Code value = isReference(type) ? addressOf(element) : element;
    const Variable& variable = addVariable(declaration, spacesFor(type, Space::Private, Space::Unknown));
    flow(value, {.spaces = *variable.spaces, .variable = variable.spaces}, declaration);
    const Spaces spaces(array.spaces.begin() + 1, array.spaces.end());
    line(node,
         fmt::format("{{ {} = {};",
                     m_types.declare(wanted, spaces, isArray(held) ? "(*" + next + ")" : "*" + next, declaration),
                     fmt::format("({}){}", m_types.declare(wanted, spaces, isArray(held) ? "(*)" : "*", declaration),
                                 array.as(Code::Binding::Prefix))));
    line(node,
         fmt::format("for (int {0} = {1}; {0} > 0; {0}--, {2}++) {{ {3} = {4};", left, clang_getArraySize(range.type()),
                     next, m_types.declare(type, *variable.spaces, variable.name, declaration), value.text));
    block(node.children.back(), "", "} }");
}

void FunctionWriter::giveBack(const Node& node)
{
    const CXType type = resultType();
    if (node.children.empty())
        return line(node, returnText({}));
    const Code value = bound(node.children.front(), type);
    const auto isKnown = [](const Spaces& spaces) { return spaces.at(1) != Space::Unknown; };
    // The address space can change as in std::min, with one argument in a buffer and one in a variable.
    const bool changesSpace = isReference(type) && clang_isConstQualifiedType(clang_getPointeeType(type))
                           && isKnown(value.spaces) && isKnown(m_function.result)
                           && value.spaces[1] != m_function.result[1];
    if ((value.isCopy && isReference(type)) || changesSpace) {
        m_function.returnsCopy = m_hasLearnt = true;
        m_function.result = spacesFor(resultType(), Space::Private, Space::Unknown);
        return;
    }
    flow(value, {.spaces = m_function.result, .variable = &m_function.result}, node.cursor);
    if (type.kind == CXType_Void)
        line(node, value.text + ";");
    line(node, returnText(type.kind == CXType_Void ? "" : readInStep(value, type, node.cursor).text));
}

// The run ends as soon as the report arrives. Until then, the thread must not go on to what the assert guards.
bool FunctionWriter::assertStatement(const Node& node)
{
    const Node& test = node.inner();
    if (test.kind() != CXCursor_ConditionalOperator || builtinCalledBy(test.children.back()) != "assert")
        return false;
    // A helper that is not inlined can only return, and only if it has a value to give and no barrier to miss.
    const CXType result = resultType();
    if (!m_flow && (m_function.hasBarrier || (result.kind != CXType_Void && !isNumber(result))))
        return false;
    line(node, fmt::format("if (!{}) {{ {}; {} }}", expression(test.children.front()).as(Code::Binding::Prefix),
                           expression(test.children.back()).text,
                           m_flow || result.kind == CXType_Void ? exitText() : "return 0;"));
    return true;
}

void FunctionWriter::statement(const Node& node)
{
    if (builtinCalledBy(node).starts_with("barrier"))
        return barrierStatement(node);
    if (assertStatement(node))
        return;
    m_opensLoop = m_isConditional = isLoop(node);
    anyStatement(node);
    m_isConditional = false;
}

void FunctionWriter::anyStatement(const Node& node)
{
    const std::vector<Node>& parts = node.children;
    if (node.kind() == CXCursor_SwitchStmt && parts.size() != 2)
        unsupported(node.cursor, "A declaration in the head of a switch");
    if (node.kind() == CXCursor_WhileStmt && parts.size() == 3) {
        const std::string declaration = localDeclaration(parts[0].cursor);
        line(node, fmt::format("for (;;) {{ {}; if (!({})) break;", declaration, expression(parts[1]).text));
        return block(parts[2], "");
    }
    if (node.kind() != CXCursor_ForStmt && node.kind() != CXCursor_UnexposedStmt)
        m_pragma.clear();
    switch (node.kind()) {
    case CXCursor_CompoundStmt: return block(node, "{");
    case CXCursor_NullStmt: return;
    case CXCursor_DeclStmt: std::ranges::for_each(parts, std::bind_front(&FunctionWriter::statement, this)); return;
    case CXCursor_IfStmt: return ifStatement(node);
    case CXCursor_ForStmt: return loop(node);
    case CXCursor_CXXForRangeStmt: return rangeLoop(node);
    case CXCursor_WhileStmt:
    case CXCursor_SwitchStmt:
        line(node, fmt::format("{} ({}) {{", node.kind() == CXCursor_WhileStmt ? "while" : "switch",
                               expression(parts[0]).text));
        return block(parts[1], "");
    case CXCursor_DoStmt:
        block(parts[0], "do {", "");
        return line(parts[1], fmt::format("}} while ({});", expression(parts[1]).text));
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
        if (parts.size() > 2)
            unsupported(node.cursor, "A range of cases");
        line(node, (node.kind() == CXCursor_CaseStmt      ? "case " + constantIn(parts.front()).text
                    : node.kind() == CXCursor_DefaultStmt ? "default"
                                                          : labelFor(node.cursor) + m_labelSuffix)
                       + (parts.back().kind() == CXCursor_DeclStmt || parts.back().kind() == CXCursor_NullStmt
                                  || parts.back().kind() == CXCursor_UnexposedStmt
                              ? ":;"
                              : ":"));
        if (node.kind() == CXCursor_LabelStmt && hasRounds())
            line(node, cutOfCycle());
        return statement(parts.back());
    case CXCursor_GotoStmt:
        return line(node, fmt::format("goto {}{};", labelFor(childrenOf(node.cursor).at(0)), m_labelSuffix));
    case CXCursor_BreakStmt: return line(node, "break;");
    case CXCursor_ContinueStmt: return line(node, "continue;");
    case CXCursor_ReturnStmt: return giveBack(node);
    case CXCursor_UnexposedStmt: // one with attributes
        m_pragma = unrollingFor(node.mark);
        return statement(parts.at(0));
    default: break;
    }
    if (clang_isDeclaration(node.kind())) {
        if (const std::string text = localDeclaration(node.cursor); !text.empty())
            line(node, text + ";");
    } else if (clang_isExpression(node.kind())) {
        const Code code = expression(node);
        line(node, (node.inner().kind() == CXCursor_CallExpr && !code.address.empty() && !code.isChoice ? code.address
                                                                                                        : code.text)
                       + ";");
    } else {
        unsupported(node.cursor, "A " + take(clang_getCursorKindSpelling(node.kind())));
    }
}

void FunctionWriter::ifStatement(const Node& node)
{
    if (node.mark.size() > 1 && node.mark.front() == '1'
        && std::ranges::count(node.children, CXCursor_DeclStmt, &Node::kind) == 0)
        unsupported(node.cursor, "A statement before the condition of an if");
    if (!declares(node.children.front()))
        return branch(node, "");
    // libclang gives the condition's variable before the statement that precedes it.
    line(node, "{");
    ++m_depth;
    const auto condition = std::ranges::find_if_not(node.children, declares);
    std::for_each(std::reverse_iterator(condition), node.children.rend(),
                  std::bind_front(&FunctionWriter::statement, this));
    branch(node, "");
    --m_depth;
    line(node, "}");
}

} // namespace kiln::cuda
