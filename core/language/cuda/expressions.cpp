#include "core/language/cuda/function_writer.h"
#include "core/language/cuda/literals.h"
#include "core/model/text.h"

#include <utility>

namespace kiln::cuda {
namespace {

using Binding = Code::Binding;

Code nullPointer()
{
    return {.text = "0", .spaces = {Space::Private, Space::Unknown}, .isNull = true};
}

/// An operand that is read has an implicit cast around it.
bool isConverted(const Node& operand)
{
    return operand.kind() == CXCursor_ParenExpr ? isConverted(operand.children.front())
                                                : operand.kind() == CXCursor_UnexposedExpr;
}

} // namespace

Code FunctionWriter::constantIn(const Node& node)
{
    const std::optional<Code> literal = literalFor(node.cursor);
    if (!literal)
        unsupported(node.cursor, "A value that is not known while compiling, in this place,");
    m_types.nameOf(node.type(), node.cursor); // throws if the device lacks the type
    return *literal;
}

Code FunctionWriter::conversion(const Node& node, bool isExplicit)
{
    const Node& operand = node.children.back();
    const CXType to = node.type(), from = operand.type();
    if (operand.kind() == CXCursor_InitListExpr && !isNumber(to))
        return compound(operand.children, to, node.cursor);
    Code code = expression(operand);
    const auto cast = [&](const Spaces& spaces, const Code& value) {
        return prefixed(fmt::format("({})", m_types.declare(to, spaces, "", node.cursor)), value);
    };
    if (isExplicit && code.isPlace && to.kind != CXType_Void && !isConverted(operand)) { // a cast to a reference
        m_types.notePun();
        const Code address = addressOf(code);
        const std::string pointer =
            m_types.declare(to, std::span(address.spaces).subspan(1), isArray(to) ? "(*)" : "*", node.cursor);
        return pointee(address, fmt::format("*({}){}", pointer, address.text), Binding::Prefix, to);
    }
    if (code.isPlace && code.spaces.front() == Space::Local && clang_isVolatileQualifiedType(from) && !isArray(from)) {
        m_function.readsVolatile = true;
        noteVolatileUse();
    }
    if (to.kind == CXType_Pointer) {
        if (code.isNull || (isNumber(from) && code.text == "0"))
            return nullPointer();
        if (isNumber(from))
            unsupported(node.cursor, "Making a pointer of an integer");
        const CXType target = clang_getPointeeType(to);
        if (isExplicit && !isInPrelude(node.cursor) && clang_Type_getSizeOf(target) > 1 && !isNativeVector(target))
            m_types.notePun();
        Code pointer = isExplicit || code.isArray ? pointingLike({code.text, code.binding}, code) : code;
        pointer.spaces.resize(spacesFor(to, {}, {}).size(), Space::Global);
        return isExplicit ? pointingLike(cast(pointer.spaces, code), pointer) : pointer;
    }
    if ((to.kind == CXType_Bool && from.kind != CXType_Bool) || (isReal(from) && isNumber(to) && !isReal(to)))
        return narrowed(code, from, to, node.cursor);
    if (to.kind == CXType_Record || isArray(to) || (to.kind == from.kind && !isExplicit))
        return code;
    // C converts as C++ does, but for an enum, which is declared as its own integer type.
    m_types.nameOf(to, node.cursor);
    return isExplicit || from.kind == CXType_Enum ? cast({Space::Private}, code) : Code{code.text, code.binding};
}

Code FunctionWriter::unary(const Node& node)
{
    const std::string& mark = node.mark;
    if (mark == "++" || mark == "--")
        return step(node);
    const Code operand = expression(node.children.front());
    if (mark == "*") {
        Code code = pointee(operand, prefixed(mark, operand).text, Binding::Prefix, node.type());
        code.address = operand.as(Binding::Prefix);
        return code;
    }
    if (mark == "&") {
        if (!operand.isPlace)
            unsupported(node.cursor, "The address of a constant or of an operator's result");
        return addressOf(operand);
    }
    const std::string sign = mark == "not" ? "!" : mark == "compl" ? "~" : mark;
    if (sign.size() != 1)
        unsupported(node.cursor, "The operator " + mark);
    return prefixed(sign, operand);
}

Code FunctionWriter::laterOperand(const Node& node)
{
    const bool wasConditional = std::exchange(m_isConditional, true);
    Code code = expression(node);
    m_isConditional = wasConditional;
    return code;
}

Code FunctionWriter::binary(const Node& node)
{
    if (node.mark == "=" || node.kind() == CXCursor_CompoundAssignOperator)
        return assignment(node, node.children.at(0), node.children.at(1));
    const Code left = expression(node.children.at(0));
    const Code right =
        isShortCircuit(node) || node.mark == "," ? laterOperand(node.children.at(1)) : expression(node.children.at(1));
    if (node.mark == ",") {
        Code code = resultAt({left.text + ", " + right.text, Binding::Loose}, right, node.children[1]);
        code.address = code.isPlace ? fmt::format("({}, {})", left.text, addressOf(right).text) : "";
        return code;
    }
    if (mayShiftAllOut(node)) {
        std::string before;
        const Code value = hasEffects(node) ? temporaryFor(left, node.type(), node.cursor, before) : left;
        const Code result = shifted(node, value, right, before);
        return before.empty() ? result : Code{"(" + before + result.text + ")"};
    }
    const Code code{fmt::format("{} {} {}", left.text, node.mark, right.text), Binding::Loose};
    const bool isPointer = node.type().kind == CXType_Pointer || isArray(node.type());
    return !isPointer ? code : pointingLike(code, right.spaces.size() > 1 ? right : left);
}

Code FunctionWriter::choice(const Node& node)
{
    const std::string condition = expression(node.children.at(0)).text;
    const Code first = laterOperand(node.children.at(1)), second = laterOperand(node.children.at(2));
    const auto either = [&](const Code& a, const Code& b) {
        Code code =
            pointingLike({fmt::format("{} ? {} : {}", condition, a.text,
                                      b.as(b.text.find(" = ") == std::string::npos ? Binding::Loose : Binding::Prefix)),
                          Binding::Loose},
                         contains(a.spaces, Space::Unknown) ? b : a);
        flow(b, code, node.cursor);
        code.isNull = a.isNull && b.isNull;
        return code;
    };
    Code code = either(first, second);
    const bool isUnsettled =
        !m_isSettling && (first.spaces.front() == Space::Unknown || second.spaces.front() == Space::Unknown);
    if (first.isPlace && second.isPlace && !first.isArray
        && (first.spaces.front() == second.spaces.front() || isUnsettled)) {
        code.address = "(" + either(addressOf(first), addressOf(second)).text + ")";
        code.spaces.front() = first.spaces.front() == second.spaces.front() ? first.spaces.front() : Space::Unknown;
        code.isPlace = true;
        code.isChoice = true;
        return code;
    }
    code.isCopy = (first.isPlace || first.isCopy) && (second.isPlace || second.isCopy) && !first.isArray;
    return code;
}

Code FunctionWriter::member(const Node& node)
{
    const CXCursor field = clang_getCursorReferenced(node.cursor);
    if (node.children.empty())
        return constantIn(node);
    const Node& owner = node.children.front();
    if (field.kind != CXCursor_FieldDecl) // a constant of the class, whose object is evaluated all the same
        return hasEffects(owner)
                 ? Code{fmt::format("((void){}, {})", expression(owner).as(Binding::Prefix), constantIn(node).text)}
                 : constantIn(node);
    const std::size_t lane = std::string_view("xyzw").find(nameOf(field));
    const std::string query = owner.inner().kind() == CXCursor_DeclRefExpr
                                ? annotationOf(clang_getCursorReferenced(owner.inner().cursor))
                                : "";
    if (!query.empty())
        return {fmt::format("(uint){}({})", query, lane), Binding::Prefix};

    const CXType record = canonicalTypeOf(clang_getCursorSemanticParent(field));
    m_types.nameOf(record, node.cursor);
    Code whole = asPlace(expression(owner));
    std::string text = whole.as(Binding::Postfix) + (owner.type().kind == CXType_Record ? "." : "->");
    if (owner.type().kind != CXType_Record) {
        const Code pointer = whole;
        whole = pointee(pointer, prefixed("*", pointer).text, Binding::Prefix, record);
        whole.address = pointer.as(Binding::Prefix);
    }
    Code code{text + fieldName(field), Binding::Postfix, spacesFor(node.type(), whole.spaces.front(), Space::Global),
              whole.isPlace};
    if (isNativeVector(record) && whole.isPlace) {
        // A lane has no address in OpenCL, and a store to one may write the whole vector, over another thread's lane.
        const std::string lanes =
            fmt::format("({}){}", m_types.declare(node.type(), code.spaces, "*", node.cursor), addressOf(whole).text);
        code.address = fmt::format("({} + {})", lanes, lane);
        code.text = whole.spaces.front() == Space::Private ? whole.as(Binding::Postfix) + "." + nameOf(field)
                                                           : fmt::format("({})[{}]", lanes, lane);
    }
    return placed(std::move(code), node.type());
}

Code FunctionWriter::expression(const Node& node)
{
    if (m_isConstant && isNumber(node.type()))
        return constantIn(node);
    switch (node.kind()) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_SizeOfPackExpr:
    case CXCursor_UnaryExpr: return constantIn(node);
    case CXCursor_StringLiteral: return {stringOf(node.cursor), Binding::Postfix, {Space::Private, Space::Constant}};
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr: return nullPointer();
    case CXCursor_DeclRefExpr: return nameUsed(node);
    case CXCursor_MemberRefExpr: return member(node);
    case CXCursor_CallExpr: return call(node);
    case CXCursor_UnaryOperator: return unary(node);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return binary(node);
    case CXCursor_ConditionalOperator: return choice(node);
    case CXCursor_InitListExpr: return compound(node.children, node.type(), node.cursor);
    case CXCursor_CompoundLiteralExpr: return compound(node.children.back().children, node.type(), node.cursor);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr: return conversion(node, true);
    case CXCursor_ParenExpr: {
        Code code = expression(node.children.front());
        code.text = code.as(Binding::Postfix);
        code.binding = Binding::Postfix;
        return code;
    }
    case CXCursor_ArraySubscriptExpr: {
        const Code first = expression(node.children.at(0)), second = expression(node.children.at(1));
        return pointee(first.spaces.size() > 1 ? first : second,
                       fmt::format("{}[{}]", first.as(Binding::Postfix), second.text), Binding::Postfix, node.type());
    }
    case CXCursor_UnexposedExpr:
        if (node.children.size() == 1 && node.type().kind != CXType_Void)
            return conversion(node, false);
        if (node.children.size() == 1 && node.children.front().type().kind == CXType_Void)
            return expression(node.children.front());
        if (node.children.empty() && isNumber(node.type())) // T(), or a type trait
            return constantIn(node);
        unsupported(node.cursor, "This kind of expression");
    default: unsupported(node.cursor, "A " + take(clang_getCursorKindSpelling(node.kind())));
    }
}

} // namespace kiln::cuda
